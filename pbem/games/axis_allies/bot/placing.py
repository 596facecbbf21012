"""The bot places its new units where they are needed most."""

from collections import Counter

from pbem.games.axis_allies.bot.deployment import Deployment, Mover
from pbem.games.axis_allies.bot.estimates import Combatant, defending
from pbem.games.axis_allies.bot.evaluation import SAFE, Evaluation
from pbem.games.axis_allies.economy.placement import PLACE, owned_all_turn, room_without_complex
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.units import Unit

NEW = "new"


def new_ships(board: Evaluation) -> list[Combatant]:
    kinds = map(board.kind, Counter(board.turn.bought).elements())
    return [each for stats in kinds if stats.domain == "sea" for each in defending(stats)]


def new_troops(board: Evaluation) -> list[Mover]:
    """Returns the troops and aircraft that are bought, as units that stand nowhere yet."""
    movers = []
    for kind, count in board.turn.bought.items():
        stats = board.kind(kind)
        if stats.fights and stats.domain != "sea" and (sites := _sites_for(board, kind)):
            appeal = board.appeal(kind, sites, board.troop_pull if stats.domain == "land" else board.air_pull)
            unit = Unit(0, kind, board.power, "")
            movers += [Mover(unit, defending(stats), appeal, NEW) for _ in range(count)]
    return movers


def _sites_for(board: Evaluation, kind: str) -> list[str]:
    complexes = [site for site in board.sites if not board.book.veto(PLACE, board, kind, site)]
    return complexes + [name for name in board.book.land if room_without_complex(board, kind, name)]


def room_at_complexes(board: Evaluation) -> dict[tuple[str, str], int]:
    """Gives how many troops and aircraft each complex with a limit can place, once the ships are built."""
    taken = Counter(board.turn.placed)
    if board.harbour:
        taken[board.harbour[0]] += sum(
            n for k, n in board.turn.bought.items() if board.kind(k).domain == "sea"
        )
    limits = {site: board.capacity(site) for site in board.sites}
    return {(NEW, site): max(most - taken[site], 0) for site, most in limits.items() if most is not None}


def place(board: Evaluation) -> None:
    """Places the purchase, ships and guns first, since they have fewest places to go."""
    for kind in sorted(board.turn.bought, key=lambda kind: board.kind(kind).domain != "sea"):
        if board.kind(kind).domain == "sea":
            _place_in_first(board, kind, launching_zones(board))
        elif not board.kind(kind).fights:
            _place_in_first(
                board, kind, building_sites(board) if board.kind(kind).produces else [*board.sites]
            )
    places = Deployment(board, new_troops(board), board.garrison, room_at_complexes(board)).settled()
    for space, movers in places.items():
        board.add(forms.Place(forms.as_force(Counter(mover.unit.kind for mover in movers)), space))
    for kind in list(board.turn.bought):
        _place_in_first(board, kind, _sites_for(board, kind))


def _place_in_first(board: Evaluation, kind: str, spaces: list[str]) -> None:
    """Places as many of a kind as the rules allow in each of the spaces, in that order."""
    for space in spaces:
        count = board.turn.bought.get(kind, 0)
        while count and not board.add(forms.Place((forms.Group(kind, count),), space)):
            count -= 1


def building_sites(board: Evaluation) -> list[str]:
    """Returns the sites for a new complex, the best first."""
    sites = [name for name in board.book.land if owned_all_turn(board, name) and not board.complex_in(name)]
    worth = {
        name: board.book.land[name].value ** 2 * board.land_pull.get(name, 0.01) ** 0.3 for name in sites
    }
    return sorted(sites, key=lambda name: (board.danger(name) > SAFE, -worth[name]))


def launching_zones(board: Evaluation) -> list[str]:
    """Returns the zones beside our complexes, the best first."""
    zones = dict.fromkeys(zone for site in board.sites for zone in board.book.seas_beside(site))
    port, ships = board.harbour[0] if board.harbour else "", new_ships(board)

    def drawback(zone: str) -> tuple[bool, int, float]:
        garrison = board.garrison(zone)
        risk = board.risk(zone, [*garrison, *ships]) - board.risk(zone, garrison)
        return (
            bool(port) and port not in board.book.borders[zone],
            round(risk / 3),
            -board.sea_pull.get(zone, 0),
        )

    return sorted(zones, key=drawback)
