"""Moving units, in both phases (SE-5 to SE-8, SE-15)."""
