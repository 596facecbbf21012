"""These are the words that the lenient reader knows besides the vocabulary. A new wording is a new row.

A spelling here takes the place of the same one in the vocabulary. Any word in neither is passed over.
"""

import re

from pbem.text.names import Names
from pbem.text.words import tokens

_SPELLINGS = {
    # Phases
    "buy": """spend, spending, spent, ordering, ordered, recruit, recruiting, invest in, bought, shopping,
        bld, blds, purch, pur, prod, settled on, lay down, laying down, acquire, buyings, achat, achats,
        procure, put me down for, treat myself to, pay for, construct, appropriations, expenditure,
        requisition, decided on, going with, to order""",
    "want": """get, getting, grab, i'll take, i'll have, i'd like, i would like, give me, gimme, pick, picks,
        i shall take, ill take, i will take""",
    "place": """plc, mob, deploy, deploys, deployed, deploying, mobilizing, mobilized, putting, puts, places,
        set up, reinforcements, i bought, i purchased, i built, launch, launched, commission, muster, spawn,
        plop, plonk, install, built in, start out, fit out, pose, purchases go, builds go, buys go,
        purchases are placed, setting, mobilizations, set down in, i give, should be placed, may be placed,
        can be placed""",
    "new": "fresh, newly built, newly bought",
    "combat": """fight, fighting, fights, offensive, offensives, combat part, attack phase, attack moves, cbt,
        cmbt""",
    "noncombat": """after battle, after the fight, after the fighting, after the combat, afterwards,
        afterward, when the dust settles, when the smoke clears, once the dust settles, without combat,
        without attack, without fight, not an attack, not combat, not battle, not a battle, non combats,
        other moves, quiet moves, peaceful, peacefully, redeployment, repositioning, movements, movement,
        whatever the result, whatever happens, in either case, in any case, in all cases, either way,
        win or lose, regardless, regardless of outcome, after action, transfers, air recovery, air landings,
        plane landings""",
    "no attacks": """no attack, no combat, no cm, no cbt, no combat moves, no fighting, no fights, no fight,
        no battles, no shooting, not attacking, not attacking anything, not attacking anybody, skip combat,
        not attack anything, don't attack anything, don't want to attack anything, don't want to fight,
        skipping combat, nothing to attack""",
    "no purchase": """buy nothing, no buy, no buys, no purchases, buying nothing, not buying, save it all,
        save everything, saving everything, save my money, saving my money, bank it all,
        not buying anything, don't buy anything""",
    "research": "researching, weapon development, breakthrough",
    "dice": "dices",
    "end turn": """ends my turn, ends the turn, finishes my turn, finished my turn, finish my turn,
        my turn ends, concludes my turn, completes my turn, turn done, turn is done, turn is over,
        turn is finished, turn is complete, turn finished, ending my turn, ending turn, that's my turn,
        thats my turn, that is my turn, that was my turn, that's the turn, all of my turn, all for my turn,
        all for this turn, my whole turn, end my go, turn is then complete, turn closed, turn is closed,
        turn has ended""",
    "done": """finish, fini, ovr, thats it, thats all, that is everything, passes to you,
        that is all, that is it, all done, your turn, ur turn,
        yr turn, your go, your move, ur up, you're up, youre up, you are up, over to you, over to u,
        back to you, all yours, the end, pass the dice, you the dice, next player, who's next, i am ready,
        i'm through, that does it, that'll do, that's everything, that's me, that's the lot, you may go,
        you can go, you can play, go ahead with, take it away, nothing further, in the books, i'll stop there,
        you have the conn, ball is in your court, ball's in your court, signing off, over and out, is all,
        terminated, wraps it up, wraps up, passing the turn, yr move, ur move, ur go, nxt, over and done""",
    "up": "is up, is next, to play, to move, can go, may go, are up, are next",
    # Units
    "everything": """all my units, all the units, all of it, all i have, all i've got, the lot, whole stack,
        stack, whole force, forces, garrison, units, stuff, pieces, ones, construction, whatever,
        everything floating""",
    "aircraft": "airplane, airplanes, aeroplane, aeroplanes, air force, air units, luftwaffe, raf",
    "ships": "ship, boat, boats, warships, vessels, naval units, hulls",
    "fleet": """navy, task force, armada, flotilla, squadron, carrier group, battle group, strike force,
        task group""",
    "army": "land units, ground units, ground forces, land forces, ground troops, land troops, armies",
    "them": "they, it, same, ditto, these, those, all of them, both of them",
    "rest": """the others, others, what's left, whats left, what is left, whatever is left, everyone else,
        leftovers, the change, as many, as much""",
    "other": "other one",
    "all": "whole, entire, all of, whichever",
    "both": "the two, pair of, couple of, a couple of, a pair of",
    "each": "apiece",
    "the": "my, our, that, this, remaining, lone",
    "enemy": "your, his, her, their, ur, yer, yr",
    "yours": "of yours",
    "except": """but not, except for, apart from, other than, save for, all but, minus, less, excluding,
        without, leave, leaves, leaving, keep, keeps, keeping""",
    # Moves
    "from": "form, frm, fr, fm, of, ex, starting in, based in, stationed in, departs",
    "off": """off of, in the sea of, in the waters of, in the sea off, off the coast of, in the water by,
        next to, beside, near, close to, around, outside, waters off, water off, sea off, sea next to,
        coast off, by the coast of""",
    "to": """over to, up to, down to, down into, across to, heads for, head for, bound for, join, joins,
        rejoin, rejoins, reinforcing, unto, till, to join, to help, to meet, to cover, to reinforce,
        take it to, takes it to, take them to, takes them to""",
    "via": "route, passing, by the way of, across, thro, transits, calls at",
    "with": "w, along with, together with, assisted by, backed by, joined by",
    "by": "",
    "and": "n, nd",
    "too": "as well, also, likewise",
    "please": """could you, would you, can you, be so kind, can i, may i, could i, kindly,
        if you would be so good as to, if you would be so kind, can u, could u, might i,
        might i trouble you to, would you be so good as to""",
    "move": """moves, moved, moving, mv, go, goes, going, went, send, sends, sending, sent, fly, flies,
        flying, march, marches, marching, walk, walks, walking, head, heads, heading, drive, drives,
        roll into, hop, rolls into, shift, shifts, transfer, pull, pulls, pulling, follow, follows, come,
        comes, steam, steams, advance, advances, relocate, bring, brings, bringing, joins in, join in,
        throw in, displace, pass, passes, proceed, proceeds, travel, travels, enter, enters, cross, crosses,
        slips, sorties, stroll, strolls, trundle, trundles, helps, help out, pitch in,
        sailed, make for, makes for, continues, shifts to, convoys, deplace, go help, parks, park, recover to,
        recovers to""",
    "attack": """atk, att, attk, hitting, invading, invasion, invasion of, conquer, conquers, capture,
        attacked, captures, go after, goes after, going after, goes for, go for, storm, storms, smash,
        smashes, crush, crushes, sink, sinks, kill, kills, clear, clears, engage, engages, liberate,
        liberates, retake, retakes, occupy, occupies, seize, seizes, assaulting, taking, against, vs, v,
        versus, battle, battle is, target, wipe out, take out, take back, deal with, deals with, have a go at,
        hunt, hunts, whack, grabs, gang up on, fall upon, falls upon, go against, goes against, strikes at,
        hit at, make attack on, attack to, attacking to, attack on, join the attack,
        sinking the, sinking your, d day, d day in""",
    "raid": """strategic bombardment, strategic raid, strategic attack, ipc raid, industrial raid,
        air raid on, bombing run, economic attack, industrial bombing, strat bomb, strat bombing,
        strategically, drop bombs on, drops bombs on""",
    "back": """and back, and return, and returns, and home, return, returns, returning, home, back home,
        to base, come back, comes back, where they started, where they came from, where it came from,
        where it started, rtb, home again, there and back, rtn, ret""",
    "back to": """return to, returns to, returning to, home to, back home to, back into, back in, returns in,
        flies home to, fly home to, go home to, goes home to, rtn to, return in, return at""",
    "land": """landed, ld, lnd, touch down, touches down, set down, sets down, comes down, come down,
        put down, puts down, recover, recovers, parks in, park in, come to rest, comes to rest, sit down,
        sits down""",
    "by sea": """carry, carries, carrying, carried, ferries, ferrying, ferried, fetch, fetches, shipped,
        shipping, transported, transporting, embark, embarks, board, boards, aboard, loaded, sealift,
        amphibious assault, picking up, lift, lifts, takes on, take on, get on, gets on, get aboard""",
    "overland": "by land, on foot",
    "unload": """disembark, disembarks, dropping, unloaded, ashore, deliver, delivers, put them ashore,
        puts them ashore, puts it ashore, drop them off, drops them off, hits the beach, storms the beaches,
        offld, offloading, set ashore, put ashore, drops it off, drop it off, get off, gets off, on the beach,
        go ashore, goes ashore, unl, unld""",
    "escort": """escorts, escorting, escorted, goes along, go along, comes along, tags along, accompanies,
        covers, supports, supporting, supported, shells, bombarding, shore shots, air cover, top cover,
        air support, fires in support, fire in support, goes with, go with, in support, in company,
        to shell, shell, to help them, helps them,
        for support, fire support, lend a hand, lends a hand, fly cover, flies cover""",
    "there": "here, same place, same spot, same beach, the same beach, the island",
    "offshore": """off shore, next to it, beside it, off the coast, in the water, the water, at sea,
        the sea next, adjacent sea zone, adjacent sz, in port, its sea zone, its waters, its sz, its sea,
        the adjoining sea, the sea before""",
    "coast": "sea of, seas of, waters of, sea zone of, sz of, coast of, sea near, sea by, waters west of",
    # What is no order
    "stay": """staying, remain, remains, sit, sits, sit tight, hold, holds, hold position, holding, stand pat,
        stays put, stay put, in reserve, reserves, unmoved, alone, no move, staying put, stayed put,
        sits still, stays where it is""",
    "not": """won't, wont, dont, do not, never, doesn't, cannot, can't, cant, didn't, aren't, hasn't, haven't,
        shouldn't, wouldn't, no longer""",
    "later": """next turn, next round, next time, next go, later on, in future, in the future, some day,
        eventually, last turn, last round, last time, last game, previous turn, following turn, turn after,
        previously, plan to, planning to, plan is, plans""",
    "maybe": """could, might, would have, could have, should have, what if, what happens, tempted, prob,
        considered, considering, thinking of, thinking about, thought about, thought of, was going to,
        wanted to, nearly, almost, perhaps, suggested, suggests, wrote, you should, you could, for example,
        alternatively, option b, plan b, option 2""",
    "cancelled": "canceled, void, scrapped, struck, dropped, rejected, on hold",
    "so": "because, since, therefore, though, although, however, while, whilst, meanwhile, but",
    "unless": "until",
    "or": "",
    "filler": """pcs, pc, me, im, ill, make, makes, be, is to, are to, to be, should like to, i believe,
        i think, of course, obviously, without moving, without sailing, without leaving the zone, today,
        for now, i have decided to, i am afraid, must, there are, would just like to, would then like to,
        would also like to, like to, want, for me, as for, go ahead and, which leaves, that leaves,
        leaves me, leaves us, leaving me,
        same as last time, same as last turn, as last time, like last time, like last turn,
        leaving us, to spare, may now, may then, i use, use, with apologies to""",
    # Corrections
    "scratch": """scrap, cancel, ignore, disregard, forget, forget about, never mind, nvm, strike that, skip,
        delete, remove, undo that, take that back, call off, belay, leave out, omit""",
    "make it": """make that, make those, make them, i mean, i meant, meant, should be, should read,
        should say, correction, change that to, change it to, change to, changed my mind, on second thought,
        on second thoughts, second thoughts, instead, actually, oops, no wait, wait no""",
    # Battles
    "retreat": """falls back, pulls back, pulls out, pulling out, bail, bail out, get out, bug out, abort,
        back off, disengage, give up, stop, call it off, withdraw, withdraws, withdrawing, duck out,
        ducks out, ducks, slip away, slips away, runs, flees, escapes, break it off, pull everyone back,
        pull everything back, bring everyone back, everyone back, pull them back, everybody falls back,
        everyone falls back, all fall back, run for, i run, run away, runs away""",
    "strafe": "hit and run, soften up",
    "at most": "max, maximum, no more than, at the most, not more than, limit",
    "at least": "as long as, so long as, or more",
    "fewer than": "below, under",
    "lose": """casualty, casualties, take hits, hits on, take a hit, soak, soaks, dies, sacrifice, fodder,
        ool, as casualties, order of loss, loss order, order of losses, the first hit, first hits, die first,
        take the hits, takes the hits, takes hits, take the hit, takes the hit, take losses, taking hits,
        go first, goes first""",
    "gone": "dead, killed, wiped out, destroyed, run out, run out of, lost",
    "only": "just the, nothing but",
    "before": "ahead of",
    "defenders": "he, he's, she, she's, they're, you're down, you have",
    "if": "should i, should we, should it, provided, assuming, in case, as soon as, only if, provided that",
    "if it lives": """if still alive, if they make it, if it makes it, if any, if missed, if not hit,
        if you miss, if he misses, if it gets the chance, if they get the chance, if it gets a chance,
        if needed, if necessary, if you don't mind, if that's ok, if i may, if i can, if you please,
        if you would, that survive, that survives, are left, is left over, that stay alive, that are left,
        that remain, still alive, should it survive, should they surviv""",
    "taken": """fallen, fall, succeed, succeeds, works, goes well, i take, we take, i capture, i get, took,
        we took, i took, captured it""",
    "take at all costs": """keep a tank alive, keep one tank alive, keep a land unit alive,
        keep one land unit alive, keep a ground unit alive, keep one ground unit alive""",
    "spare": "don't lose, do not lose, never lose",
    "save air": "do not risk, don't risk, protect the planes, keep the planes alive",
    "fight to the end": """do not retreat, don't retreat, no retreating, retreat never, to the last man,
        to the end, to the last, never give up, no surrender, see it through, bitter end, ttd, to the death,
        to the finish, retreat none,
        retreat: none, until it is over, until it is sunk, until it is taken, keep rolling,
        keep fighting until, until one side is, until it is decided, whatever happens press on,
        press on whatever happens, press on to the end, finish them, finish him, finish it, fight it out,
        go all the way, keep going until""",
    "ask me": """let me know after each round, let me know after every round, tell me after each round,
        check with me, pause after each round, stop after each round, one round at a time,
        let me decide, i'll decide, i will decide, ask me before, consult me, check in with me""",
    "press on": "once more, stay in, keep at it, keep it up, next round please, go on then, one more go",
    "usual answer": """usual losses, usual order, normal losses, normal order, standard losses,
        default losses, cheapest first, cheap stuff first, no special orders, nothing special, just roll,
        roll it, roll them, roll away, no preference""",
    "odds": "percent, pct, chance, chances",
}

_NICKNAMES = {
    "infantry": """guy, guys, soldier, soldiers, dude, dudes, grunt, grunts, infanterie, infanteries, lads,
        boys, riflemen, divisions, inft, army guys, army guy, army men, fellow, fellows, chap, chaps, marines,
        foot soldiers, foot soldier, infantrymen, infantryman""",
    "armor": "armored, armoured, tanker, tankers, panzers, char, chars",
    "fighter": """jet, jets, figs, zeros, zeroes, spitfire, spitfires, fighter plane, fighter planes,
        little plane, little planes, small plane, small planes, airplane fighter""",
    "bomber": "big plane, bombr, big planes, heavy plane",
    "transport": """transport ship, transport ships, transport boat, transport boats, transporter,
        transporters, troopship, troop ship, tt, tr, ap, trannies, cargo boat, cargo boats, cargo ship,
        cargo ships, troop ships, troopships""",
    "submarine": "u boot, u boote, uboot, uboat",
    "carrier": "flattop, flat top, flattops",
    "battleship": "battle ship, battle ships, battlewagon, big ship, big boat, big warship, dreadnought",
    "complex": "plant, industry, industrial, fabric",
}

ONE_LETTER = {"i": "infantry", "a": "armor", "t": "armor", "f": "fighter", "b": "bomber", "s": "submarine"}
"""These stand for a kind of unit only when joined to a count, as in "3i 1t"."""
AFTER_A_COUNT = {"man": "infantry", "thanks": "armor", "thank": "armor"}
BEFORE_A_UNIT = {"for": 4, "to": 2, "too": 2, "ate": 8, "won": 1}
"""Dictation and autocorrect make these of counts, which they are between "buy" and a unit."""
BEFORE_A_COLON = {"b": "buy", "p": "place", "c": "combat", "a": "combat", "n": "noncombat"}
BEFORE_A_SPACE = {"too": "to", "until": "to", "x": "attack", "leave": "from", "leaves": "from"}
"""These words are other cues than usual just before a colon, or before the name of a space."""

QUESTION_WORDS = frozenset(
    tokens("what how why which who where should would could can shall will is are do does am")
)
SURVIVES = ("lives", "live", "survives", "survive", "alive")
TIME_WORDS = ("over", "done", "finished", "settled", "resolved", "dealt", "sunk", "clear", "cleared", "ended")
"""These end a clause that only says "after the battle"."""
HANDING_OVER = re.compile(
    r"\b(?:turn|done|finish\w*|complete[sd]?|conclude[sd]?|end(?:s|ed)?|fin|fertig|basta)\b"
    r"|\b(?:is|'s) (?:all|it|everything)\b|\bwas (?:it|all)\b|\bmy (?:whole )?go\b|^over\b"
    r"|\b(?:to|with|on) (?:you|u)\b|^back to\b|\bup\W*$|\b(?:yo)?urs\W*$|^et$|\bgo ahead\b"
    r"|\b(?:your?|yr|ur) (?:go|time|play|shot|dice|roll)\b"
)
"""Below the placement, words such as these are taken to end the turn."""
_EVERYDAY_PLACES = """we can man war far new per sea red mad pan ala bar bel us so hi no east west north south
    great black line wake gulf central middle fin com mid nor eastern western southern united french indian
    ant its it i company ever even eve sin sink see set sure sat sad sag spa cause rest ice tur turn was"""
EVERYDAY_PLACES = frozenset(_EVERYDAY_PLACES.split())
"""These begin or abbreviate the name of a space, but are English unless they stand where a space would."""

_NO_SLIPS = """train trains trap thank think thinks force start task tasks talk army arms armed complete again
    finish fright fight does cruiser cruisers"""
NO_SLIPS = frozenset(_NO_SLIPS.split())
"""These are close to the name of a unit or a space, but are more likely meant as they stand."""


def _names(rows: dict[str, str]) -> Names:
    return Names({name: spellings.split(",") for name, spellings in rows.items()})


CUES, NICKNAMES = _names(_SPELLINGS), _names(_NICKNAMES)
