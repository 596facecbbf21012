"""The judge has no map, but knows which country the theatre's better known places are in."""

from collections.abc import Iterator

from pbem.text.names import Names
from pbem.text.words import as_typed, tokens

# By the borders of August 1939. A name that two places share stands for the better known.
_PLACES = {
    "Germany": """Aachen, Augsburg, Austria, Bavaria, Berlin, Bochum, Bonn, Bremen, Bremerhaven, Breslau,
        Brunswick, Chemnitz, Cologne, Darmstadt, Dortmund, Dresden, Duisburg, Dusseldorf, Düsseldorf,
        East Prussia, Emden, Essen, Frankfurt, Frankfurt am Main, Friedrichshafen, Gelsenkirchen, Graz,
        Hamburg, Hamm, Hannover, Hanover, Karlsruhe, Kassel, Kiel, Koblenz, Koln, Köln, Konigsberg,
        Königsberg, Krefeld, Leipzig, Leuna, Linz, Lubeck, Lübeck, Magdeburg, Mainz, Mannheim, Merseburg,
        Munich, Munster, Münster, Nuremberg, Peenemunde, Peenemünde, Regensburg, Reich, Remagen, Rhineland,
        Rostock, Ruhr, Saar, Saarbrucken, Schweinfurt, Silesia, Stettin, Stuttgart, Vienna, Wiener Neustadt,
        Wilhelmshaven, Wuppertal""",
    "UK": """Bath, Belfast, Birmingham, Bristol, Cardiff, Coventry, Dover, Edinburgh, Exeter, Glasgow, Hull,
        Leeds, Liverpool, London, Manchester, Newcastle, Northern Ireland, Norwich, Plymouth, Portsmouth,
        Rosyth, Scapa Flow, Scotland, Sheffield, Southampton, Swansea, Wales""",
    "USSR": """Archangel, Astrakhan, Baku, Belgorod, Belorussia, Bryansk, Caucasus, Crimea, Dnepropetrovsk,
        Gomel, Gorki, Gorky, Grozny, Kalinin, Kazan, Kerch, Kharkov, Kiev, Krasnodar, Kuibyshev, Kursk,
        Leningrad, Maikop, Minsk, Moscow, Murmansk, Novgorod, Odessa, Orel, Prokhorovka, Pskov, Rostov,
        Rzhev, Saratov, Sevastopol, Smolensk, Stalingrad, Stalino, Tula, Ukraine, Vitebsk, Voronezh, Vyazma,
        Yaroslavl, Zaporozhye""",
    "Italy": """Anzio, Bari, Bologna, Brindisi, Cagliari, Cassino, Florence, Foggia, Genoa, La Spezia,
        Livorno, Messina, Milan, Monte Cassino, Naples, Palermo, Rome, Salerno, Sardinia, Sicily, Taranto,
        Trieste, Turin, Venice""",
    "France": """Amiens, Arras, Bordeaux, Boulogne, Brest, Brittany, Caen, Calais, Cherbourg, Corsica,
        Dieppe, Dunkirk, Falaise, La Rochelle, Le Creusot, Le Havre, Lille, Lorient, Lyon, Lyons, Marseille,
        Marseilles, Metz, Nancy, Nantes, Normandy, Orleans, Paris, Reims, Rouen, Saint-Nazaire, Sedan,
        St Lo, St Nazaire, Strasbourg, Toulon, Toulouse, Verdun""",
    "Poland": """Brest-Litovsk, Cracow, Gdynia, Katowice, Krakow, Lodz, Lublin, Lvov, Lwow, Posen, Poznan,
        Warsaw""",
    "Rumania": "Bessarabia, Bucharest, Constanta, Iasi, Jassy, Kishinev, Ploesti, Ploiesti",
    "Bulgaria": "Burgas, Plovdiv, Sofia, Varna",
    "Hungary": "Budapest, Debrecen, Gyor",
    "Finland": "Helsinki, Petsamo, Turku, Viipuri",
    "Spain": "Barcelona, Bilbao, Cadiz, Madrid, Seville, Valencia",
    "Greece": "Athens, Corinth, Crete, Larissa, Piraeus, Salonika, Thessaloniki",
    "Sweden": "Gallivare, Galivare, Gothenburg, Lulea, Malmo, Stockholm",
    "Yugoslavia": "Belgrade, Bosnia, Croatia, Ljubljana, Nis, Sarajevo, Serbia, Skopje, Zagreb",
    "European Turkey": "Adrianople, Edirne, Gallipoli, Istanbul",
    "Asian Turkey": "Anatolia, Ankara, Erzurum, Izmir, Smyrna",
    "Norway": "Bergen, Narvik, Oslo, Stavanger, Tromso, Trondheim",
    "Denmark": "Aalborg, Aarhus, Copenhagen",
    "Netherlands": "Amsterdam, Arnhem, Eindhoven, Hague, Nijmegen, Rotterdam",
    "Belgium": "Antwerp, Bastogne, Brussels, Ghent, Liege, Ostend",
    "Portugal": "Lisbon, Oporto",
    "Czechoslovakia": "Bohemia, Bratislava, Brno, Moravia, Pilsen, Plzen, Prague, Slovakia",
    "Switzerland": "Basel, Bern, Geneva, Zurich",
    "Ireland": "Cork, Dublin",
    "Estonia": "Narva, Tallinn",
    "Latvia": "Courland, Riga",
    "Lithuania": "Kaunas",
    "Iraq": "Baghdad, Basra, Mosul",
    "Persia": "Abadan, Tabriz, Tehran",
    "Albania": "Durazzo, Tirana, Valona",
    "Libya": "Bardia, Benghazi, Cyrenaica, Gazala, Tobruk, Tripoli",
    "Malta": "Valletta, Valetta",
    "Egypt": "Alamein, Alexandria, Cairo, El Alamein, Mersa Matruh, Port Said, Suez",
    "Palestine": "Haifa, Jerusalem",
    "Morocco": "Casablanca",
    "Algeria": "Algiers, Oran",
    "Tunisia": "Bizerta, Bizerte, Kasserine, Mareth, Sfax, Tunis",
    "Syria": "Aleppo, Beirut, Damascus, Lebanon",
    "Iceland": "Reykjavik",
    "Cyprus": "Nicosia",
    "Gibraltar": "Gibraltar",
    "Luxembourg": "Luxembourg",
}
PLACES = Names({country: places.split(",") for country, places in _PLACES.items()})


def places_in(text: str) -> Iterator[tuple[str, str]]:
    """Yields each known place in a text, as it is typed there, with its country."""
    words, typed = tokens(text), as_typed(text)
    for start in range(min(len(words), len(typed))):
        end, countries = PLACES.exact(words, start)
        if countries:
            yield " ".join(typed[start:end]).replace(" - ", "-").replace(" . ", ". "), countries[0]


def country_of(place: str) -> str:
    """Returns the country that a place is in, or nothing if it is not known.

    >>> country_of("pilsen"), country_of("Ploesti oilfields"), country_of("hex 1234")
    ('Czechoslovakia', 'Rumania', '')
    """
    return next((country for _, country in places_in(place)), "")
