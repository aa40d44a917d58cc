"""Lists the English that stands around an order's own words.

A word in none of the lists is never passed over without the player's leave.
"""

import re
import unicodedata


def _set(phrases: str) -> frozenset[str]:
    return frozenset(phrases.split("|"))


_GO = (
    "move|go|head|proceed|travel|send|advance|push|press|continue|run|race|rush|dash|shift|relocate|reposition|"
    "redeploy|withdraw|retreat|retire|fall back|pull back|return|bring|take|get|order|march|drive|roll|"
    "close|approach|follow|swing|pull|displace|transit|maneuver|manoeuvre|hurry|speed|slip|step|drop back|back off|"
    "steer|fall|thrust|lead|carry on|keep going|cross|turn|veer|wheel|sweep|flee|escape|transfer|dispatch|"
    "make its way|make their way|make way|work its way|edge|creep|sidestep|shuffle|slide|hike|trek|reach|set off|"
    "set out|strike out|lunge|barrel|hustle|form up|regroup|concentrate|assemble|gather|converge|thunder|lumber|"
    "rumble|trundle|grind|probe|hop|scurry|scamper|motor|plod|slog|trudge|tramp|crawl|inch|sneak|steal|dart|bolt|"
    "hasten|surge|forge|plough|plow|roar|tear|zoom|sprint|gallop|scoot|limp|wander|climb|descend|loop|hook|pivot|"
    "exploit|bound|leapfrog|trail|tag along|come up|come down|fan out|spread out|pull up|close up|infiltrate|"
    "make a run|make a dash|make a beeline|beat a retreat|spearhead the advance|lead the advance|lead the way|"
    "close the range|close the distance|open the range|give ground|break|double back|pass through|head off|nip|"
    "aim|detach|peel off|shove off|hotfoot|stream|pour|spill|filter|flow|swarm|storm ahead|charge ahead|power|punch|"
    "blitz|zip|whizz|"
    "streak|belt|career|careen|clank|clatter|rattle|chug|trot|jog|yomp|tab|stroll|amble|saunter|stride|wade|ford|"
    "scramble|clamber|slink|skulk|duck|tuck|nudge|ease|drift|sidle|side-step|angle|arc|curl|circle|thread|weave|"
    "wind|snake|filter|backtrack|backpedal|scuttle|skedaddle|recoil|rally|reassemble|rendezvous|rejoin|come|hug|"
    "press on|push on|move on|move in|go in|pull in|pull into|roll on|drive on|catch up|keep up|keep moving|"
    "keep rolling|keep pushing|keep heading|hightail it|hoof it|leg it|make tracks|make haste|shape course|"
    "alter course|"
    "change course|lay a course|plot a course|get going|get moving|make ground|gain ground|stand in|bear down|slot"
)
_SET_UP = (
    "deploy|set up|setup|set|put|position|start|begin|station|garrison|occupy|go|send|move|stand|sit|post|defend|"
    "hold|guard|man|cover|protect|locate"
)
_ATTACK = (
    "assault|hit|strike|engage|storm|charge|counterattack|counter-attack|fire|shoot|open fire|go after|take on|"
    "go for|unload on|take aim|keep up the pressure|clobber|batter|maul|slam|slam into|crash into|pile into|pile on|"
    "lay into|tear into|wade into|fall on|fall upon|pounce on|tackle|rush|retake|recapture|try again|have a go|"
    "renew the attack|renew its attack|renew their attack|renew the assault|renew its assault|renew their assault|"
    "press the attack|press home the attack|resume the attack|continue the attack|continue its attack|unleash|"
    "repeat the attack|repeat its attack|mop up|eliminate|evict|eject|"
    "go at|lash out|smack|whack|thump|wallop|bash|ram|slam against|hurl itself|set upon|set about|let fly|fall onto|"
    "gang up|pitch into|rip into|smash into|plough into|plow into|drive off|drive out|throw out|kick out|root out|"
    "overwhelm|annihilate|flatten|pummel|plaster|ambush|jump on|counterstrike|strike back|hit back|"
    "take out|smash|hammer|pound|blast|fight|assail|knock out|finish off|dislodge|wipe out|crush|kill|destroy|atk|att"
)
GOING_AT = _set("go for|go after")
"""These are an attack rather than a move, wherever there is something to attack."""
USUAL_VERBS = {
    "move": f"{_GO}|mv|occupy|walk|secure|seize|grab|enter|reinforce|take up position|take up positions|take position|"
    "set up|take station|take up station",
    "march": _GO,
    "sail": f"{_GO}|steam|set sail|set course",
    "enter": "arrive|come on|come in|come|bring on|bring in|bring",
    "place": _SET_UP,
    "attack": _ATTACK,
    "retreat": "withdraw|retire|fall back|pull back|pull out|give ground|go|move",
    "advance": "follow up|pursue|occupy|move|go|take",
    "assign": "allocate|allot|commit|put|send|task|fly|go",
    "support": "add|commit|use|help|assist|fire",
    "attach": "go with|travel with|march with|ride with|accompany|tag along with",
    "lose": "eliminate|remove|give up|sacrifice|take the loss|take loss|take the hit",
    "pick": "choose|select|take",
    "demolish": "blow|destroy|blow up|drop|knock down",
    "lift": "airlift|air lift|helilift|fly|carry|ferry|transport|air assault",
    "rest": "recover|recuperate|refit|take a rest|recover from fatigue",
    "form": "create|make|organise|organize|group|combine",
    "disband": "dissolve|break up|split up",
}
"""What players say for the verbs that many games share. An order adds its own in `wording`."""
USUAL_WORDS = {
    "support": "in support|fire support|artillery|arty|artillery support|backed|backed up|plus support|covered",
    "escort": "cover|as escort|as escorts|top cover",
    "chemicals": "gas|chem|chems|chemical weapons|chemical support|chemical munitions",
    "air": "air point|air points|air support|ap|aps|point of air|points of air|cas|air power",
    "hasty": "hastily|quick",
    "prepared": "deliberate",
    "advance": "advance after combat|follow up",
    "if vacated": "if possible|if empty|if it is vacated|if successful|if they retreat|if it retreats|if we win",
    "all": "everything|everyone|everybody|the rest|rest|remaining|else|other|others|all units|units|unmoved",
    "only at": "only|only if|if|at least|minimum|min|odds|odds of|provided|if i get|only if i get",
    "at full speed": "full speed|flank speed|top speed|max speed|maximum speed|best speed",
}
"""What players say for the fixed words that many games share."""
USUAL_POLICIES = {
    "retreat": (
        "withdraw|withdrawal|fall back|pull back|give ground|retire|run|give way|yield; at all costs|stand and fight|"
        "no retreat|no withdrawal|not one step back|"
        "not a step back|not retreat|not to retreat|don't retreat|doesn't retreat|not give ground|"
        "not withdraw > never; hold|holds|held|defend|defends|defended|fight|fights|stand|stands|stay|stays|put|fast|"
        "firm|ground|rather than take losses =; as necessary|if necessary|if needed|only if necessary|"
        "only when necessary|only if needed = as-needed; no more than|up to = at most"
    ),
    "support": (
        "defensive support|defensive fire|fire support|final protective fire|fpf; support any defence|"
        "support any defense|support every defence|support every defense|support all defences|support all defenses|"
        "support any unit attacked|support any unit that is attacked > all; everything|full|maximum|always = all; "
        "defence|defense|defensive|defensively|defender|fire|give|provide|available|in range|can|odds ="
    ),
    "losses": "loss|lose|casualty|casualties|sacrifice|give up; losses should come > first; take|takes|taken|from|"
    "come =",
    "advance": "advance after combat|follow up|pursue; after combat|after an attack|after a win =",
    "intercept": "interception|scramble; raid|fighter|enemy|incoming =",
    "evacuate": "evacuation|fly out; airfield|base|threatened =",
    "abort": (
        "turn back|turn home|break off; press on regardless|press home regardless > never; if damaged|when hit|"
        "when damaged|if they are hit|if they are damaged = if-hit; raid|strike|bomber|mission ="
    ),
    "allocation": (
        "air mission|air allocation|air assignment|mission|air order; same|keep|unchanged = repeat; these|this|those|"
        "air ="
    ),
}
"""What players say for the standing orders that many games share, as a `wording`."""
VERBS_OF_MOTION = ("move", "sail")

PLACING = _set("to|in|at|on|near|against|over")
MEANS = _set("with|by")
PREPOSITIONS = {
    **{word: word for word in (*PLACING, *MEANS, "from", "via", "toward", "of")},
    **dict.fromkeys(_set("into|onto|as far as|until|ending in|ending at|end in|end at|stopping at"), "to"),
    **dict.fromkeys(_set("stopping in|stop at|stop in|stops at|stops in|ends in|ends at"), "to"),
    **dict.fromkeys(_set("towards|in direction of|in the direction of|direction|closer to|in on"), "toward"),
    **dict.fromkeys(_set("through|thru|by way of|along|passing"), "via"),
    **dict.fromkeys(
        _set("using|use|uses|add|adding|throw in|throwing in|spend|spending|committing|under|together with|along with"),
        "with",
    ),
    **dict.fromkeys(_set("vs|versus|upon"), "against"),
    **dict.fromkeys(_set("inside|within|between"), "in"),
    **dict.fromkeys(_set("off|outside"), "near"),
    "out of": "from",
    **dict.fromkeys(_set("next to|adjacent to|close to|beside|up against"), "toward"),
}
HEADING = {"for": "to", "on": "on"}
"""These mean `toward` where an order has that, as in "heads for Fulda", and otherwise as given here."""
SPEAKER = _set("i|we|i'm|we're|have|has|i've|we've")
"""With these, a verb in the past tense tells what has happened."""
THIRD_PERSON = _set("they|their|them|his|her|she|it|its|itself")
"""Until one of the player's units has been named, these may be the enemy."""
NATION_CODES = {
    "so": "soviet russian", "us": "us american", "uk": "british", "wg": "german", "ne": "dutch", "ca": "canadian",
}  # fmt: skip
"""A piece's kind may begin with one."""
NATIONS = _set("enemy|soviet|soviets|russian|nato|us|american|german|british|dutch|canadian|iranian|iranians")
PASSIVE = _set("is|are|be|gets|get")
FILLERS = (
    SPEAKER
    | PASSIVE
    | _set(
        "the|a|an|my|our|its|their|his|her|she|both|all|also|too|now|please|pls|kindly|just|simply|ok|okay|so|"
        "finally|lastly|"
        "meanwhile|i'll|we'll|will|shall|am|let's|lets|let us|let|"
        "let me|another|want|wants|want to|wish to|i'd like|i'd like to|"
        "would like|would like to|going to|is to|are to|up|down|out|back|forward|forwards|ahead|onward|onwards|"
        "straight|directly|together|again|this turn|this phase|this segment|as well|each|make|makes|making|do|does|"
        "conduct|conducts|launch|launches|perform|performs|execute|executes|mount|mounts|carry out|carries out|"
        "attached|in tow|thanks|thank you|as|mission|missions|duty|mode|movement|position|positions|it|them|they|"
        "itself|"
        "by road|by land|by sea|overland|cross-country|on foot|quickly|fast|immediately|slowly|carefully|cautiously|"
        "right|all the way|further|farther|asap|must|need to|needs to|has to|have to|ordered to|instead|the map|"
        "once more|once again|in place|for now|the board|on the map|on the board|onto the map|"
        "alone|by itself|on its own|would love to|should like to|want|have|in company|thx|ta|lol|oh|afterwards|"
        "for the moment|for the time being|anyway|really|definitely|likewise|therefore|now|despite fatigue|gonna|"
        "go ahead and|decide to|decides to|"
        "proceed to|proceeds to|is going to|are going to|will now|i'd|"
        "all of|the whole|whole|entire|the rest of|rest of|try to|tries to|attempt to|attempts to"
    )
)
TELLING_FILLERS = {
    "by road": 1,
    "position": 1,
    "positions": 1,
    "back": 3,
    "anyway": 1,
    "alone": 1,
    "despite fatigue": 1,
}
"""The cost of passing over a word that another order may use: "drops back" is a move, and no drop."""
UNIT_NOUNS = _set(
    "unit|units|counter|stack|division|div|regiment|regiments|divisions|brigades|regt|rgt|brigade|bde|battalion|"
    "battalions|bn|company|coy|troop|"
    "troops|squadron|squadrons|sqn|battery|corps|army|guards|tank|tanks|armor|armour|armored|armoured|mech|"
    "mechanized|mechanised|motor|motorized|rifle|infantry|inf|cavalry|cav|acr|airborne|abn|para|paras|paratroops|"
    "paratroopers|"
    "parachute|expeditionary|marine|marines|ranger|rangers|militia|panzer|engineer|engineers|helicopter|helicopters|"
    "helo|helos|guns|hq|"
    "headquarters|formation|group|force|forces|ship|ships|sub|subs|submarine|submarines|boat|carrier|cruiser|"
    "battlecruiser|destroyer|destroyers|frigate|frigates|fleet|convoy|uss|hms|hmcs|bomber|bombers|fighter|fighters|"
    "aircraft|planes|wing|enemy|soviet|soviets|nato|iranian|iranians|defenders|garrison|artillery|arty|howitzer|"
    "howitzers|gunship|gunships|commando|commandos|"
    "light|heavy|rocket|transport|transports|amphib|amphibs|amphibious|americans|russians|germans|tomcat|"
    "tomcats|hornet|hornets|orion|"
    "badger|badgers|backfire|backfires|bear|bears|us|american|russian|german|british|revolutionary|mrd|mrr|td|pir"
)
"""They are passed over only beside a name: in "1/11 and the tanks", the tanks are other units."""
PLACE_NOUNS = _set(
    "hex|hexes|town|city|village|area|zone|objective|woods|forest|hill|crossroads|junction|pass|"
    "battery|site|safety|shelter|outskirts|centre|center|heart|streets"
)
STACK_NOUNS = _set("stack|units|everything|everyone|ships|force|forces|troops")
VAGUE_NOUNS = _set("enemy|force|light|heavy|defenders|garrison|formation|guns")
"""They name no unit in "in force" or "with guns blazing"."""
SAME_KINDS = {
    word: kind
    for kind, words in {
        "armor": "tank|armour|armored|armoured|panzer",
        "artillery": "arty|gun|howitzer|gunner",
        "mechanized": "mech|mechanised",
        "submarine": "sub|boat",
        "helicopter": "helo|gunship|chopper|hind|cobra|apache",
        "parachute": "para|paratroop|paratrooper|airborne",
        "headquarter": "hq",
        "reconnaissance": "recon|recce",
        "aircraft": "plane",
        "cavalry": "cav",
        "railroad": "railway|rail",
        "defence": "defense|coastal",
        "marine": "meu|leatherneck|jarhead",
        "ship": "warship|vessel",
        "engineer": "sapper",
        "electronic": "ew|jammer",
        "assault": "amphibious|amphibiou|amphib|transport",
    }.items()
    for word in words.split("|")
}
SIZES = _set("company|battalion|regiment|brigade|squadron|unit|battery|troop")
MASS_NOUNS = _set("artillery|arty|armor|armour|infantry|cavalry|aircraft|militia")
"""They are plural without an "s"."""
SHIPS = _set("carrier|cruiser|destroyer|frigate|corvette|battleship")
NICKNAMES = {
    "orion": "p3", "tomcat": "f14", "hornet": "fa?18", "intruder": "a6", "harrier": "av8", "eagle": "f15",
    "phantom": "f4", "badger": "tu?16", "backfire": "tu?26", "bear": "tu?95",
    "tu16": "tu?16", "tu26": "tu?26", "tu95": "tu?95",
    "commando": r"\d+cdo", "revolutionary": r"\d+rvgd", "guard": r"\d+rvgd", "pasdaran": r"\d+rvgd",
}  # fmt: skip
"""How the name or the kind of a piece begins, as a pattern."""
PURPOSES = (
    "cut|block|cover|screen|guard|protect|secure|hold|defend|keep|stop|prevent|deny|trap|threaten|relieve|reinforce|"
    "join|meet|link|open|close|seal|plug|get|gain|take|seize|grab|clear|help|watch|avoid|escape|outflank|surround|"
    "encircle|pin|delay|slow|shield|be|stay|make|draw|force|drive|push|finish|soften|catch|prepare|await|shorten|buy|"
    "shed|recover|regain|reduce|bring|put|set|give|tie|shore|bolster|strengthen|anchor|extend|form|establish|act|"
    "serve|wait|see|support|harass|"
    "shadow|chase|hunt|engage|attack|assault|strike|hit|fire|threaten|menace|probe|scout|spot|find|look|observe|"
    "patrol|picket|escort|follow|occupy|capture|reach|retake|rest|regroup|refit|dig|sit|stand|remain|provide|offer|"
    "add|allow|let|free|use|preserve|spare|limit|break|bar|blunt|stall|hinder|tempt|bait|deter|discourage|check|"
    "contain|mask|besiege|invest|complete|tighten|stiffen|thicken|backstop|replace|rejoin|rendezvous|unite|mass|"
    "concentrate|consolidate|ensure|guarantee|claim|collect|earn|deal|wear|weaken|destroy|kill|sink|eliminate|"
    "dodge|evade|lose|shake|start|begin|create|build|run|race|beat|reopen|restore|supply|feed|work|turn|lie|"
    "intercept|head|win|save|maintain|exploit|widen|flank|isolate|contest|lure|distract|hide|shelter|back|fill|score"
)
AIMS = (
    "covering|guarding|screening|blocking|protecting|threatening|cutting|securing|closing|sealing|shielding|watching|"
    "plugging|anchoring|pinning|trapping|isolating|outflanking|denying|keeping|staying|holding|hugging|shadowing|"
    "facing|"
    "hoping|aiming|trying|looking|waiting|forming|opening|making|giving|putting|linking|joining|shoring|buying|"
    "remaining|preparing|setting|acting|barring|defending|reinforcing"
)
"""After a target, these begin the reason for an order."""
REASONS = (
    r"so(?! long| far| as| do| does)|because|since|(?<!as )before(?! (?:attack|mov|fir)\w*ing)|in case|lest|"
    r"(?:from )?where|which|as(?= (?:it|they|she|i|we|you|there|that)(?:'s|'re| is| are| has| have| need| do))|"
    r"while (?=(?:i|we|it|they|she) (?:still )?can|the \w+ (?:is|are|lasts))|never mind|even (?:if|though|at)|"
    r"although|though|despite|in spite of|regardless|no matter|whatever|come what may|now that|given"
)
"""These begin a clause that says why, or in spite of what."""
LANDMARKS = (
    r"(?:(?:one|two|three|a) hex(?:es)? )?(?:(?:(?:north|south)[- ]?)?(?:north|south|east|west)|[ns][ew]|short|ahead|"
    r"clear|out) of|(?:one|two|three|four|five|a) hex(?:es)?|off|near|nearer|next to|adjacent to|close to|closer to|"
    r"beside|behind|outside|alongside|astride|in front of|opposite|between|(?:with)?in (?:\w+ )?(?:range|reach)|"
    r"away from|(?:on|in|at|by|under|along|across|inside) (?:the|its|their|my|your)|en route|towards?|heading|bound for"
)
"""After a hex number, these only say where that hex lies."""
EPITHETS = re.compile(
    r"brave|gallant|trusty|poor|plucky|lone|lonely|pesky|annoying|stubborn|battered|valiant|mighty|big|little|old|"
    r"good|precious|wretched|damned|damn|blasted|cheeky|hapless|isolated|exposed|faithful|loyal|fat|juicy|ripe|"
    r"massive|major|big|proper|determined|coordinated|concerted|combined|joint|frontal|fierce|bold|desperate|final|"
    r"renewed|spirited|vigorous|strong|sharp|swift|immediate|direct|careful|local|spoiling|surprise|fresh"
)
"""They add nothing before a word for a piece or an attack."""
ROLES = (
    "cover|bait|backup|insurance|reserve|screen|guard|rearguard|vanguard|picket|"
    "backstop|roadblock|decoy|diversion|precaution|force|position"
)
MANNER = (
    r"as far as (?:(?:its|their|the|my) )?(?:\d+ )?(?:mps?|ops?|movement|points)(?: points| "
    r"allowance)? (?:will )?\w+(?: it| them)?|"
    "when (?:it|they|she) (?:gets? there|arrives?)|on arrival|"
    "hard|gently|boldly|bravely|briskly|swiftly|rapidly|steadily|quietly|promptly|warily|gingerly|hurriedly|urgently|"
    "furiously|fiercely|stubbornly|grimly|smartly|safely|wisely|prudently|duly|naturally|obviously|of course|"
    "at once|right away|straight away|as before|as planned|as usual|as a stack|as one stack|as a group|in company|"
    "in force|in strength|in column|in good order|en masse|head-on|head on|flat out|like hell|pell-mell|post-haste|"
    "(?:at|with) (?:all|full|top|best|maximum|max) (?:possible )?speed|with all haste|at the double|on the double|"
    "with guns blazing|for all (?:it is|it's|they are) worth|along behind|close behind|after (?:it|them|her)(?=,| to|"
    "$)|behind (?:it|them|her)|"
    "alongside(?: (?:it|them|her))?|in (?:its|their|her) wake|along|over|round|(?:on|across)(?= to)|in(?= (?:at|to|on|"
    "over) )|"
    "a (?:bit|little)|(?:a|one) (?:second|more) time|yet again|still|inland|first|next(?! to| turn| phase)|"
    "second(?= salvo| attack| strike)|fresh|all-out|this time|today"
)
SCENERY = (
    "road|highway|autobahn|river|bridge|coast|valley|woods|forest|hills|mountains|desert|pass|gap|open|plain|fields|"
    "ice|night|dark|darkness|fog|storm|beach|sand|line|front|flank|rear|breach"
)
FLOURISHES = (
    "turns? (?:tail|about|around|away)|comes? about|takes? (?:the lead|point|a deep breath|the initiative)|"
    "keeps? (?:her|its|their) distance|exploits? the (?:gap|breach|opening)|weighs? anchor|casts? off|mounts? up|"
    "seizes? (?:the|its|her|their) (?:chance|moment)|wastes? no time|licks? (?:its|her|their) wounds|"
    "reverses? course|changes? course|leads? the way|gives? chase|presses? on|breaks? (?:off|away)|consolidates?|"
    "regroups?|packs? up|"
    "limbers? up"
)
AFTERTHOUGHTS = (
    "hopes?|prays?|waits?|stops?|halts?|stays?|sits?|holds?|blocks?|guards?|covers?|screens?|watch(?:es)?|keeps?|"
    "remains?|stands?|"
    "digs? in|defends?|protects?|shadows?|threatens?|anchors?|hunkers?|lies?|lurks?|hides?|sets? up|settles?|"
    "takes? (?:cover|up|station)|goes to ground|prepares?|gets? ready|awaits?|sees?|cuts?|links? up|joins?|dares?"
)
"""After "and", these only say that the unit stays where its order has brought it."""
MUSING = (
    r"ideas?|options?|alternatives?|alternatively|suggestions?|example|hypothetically|theory|recap|summary|predictions?"
)
_FOREIGN = (
    r"la|le|les|si|sauf|pas|sans|mais|ou|der|die|das|nicht|nein|kein\w*|wenn|ohne|aber|oder|nur|el|los|sin|pero|il|se"
)
FOREIGN = re.compile(_FOREIGN)
"""In another language, any word might be a negation or a condition."""
RETRACTING = re.compile(
    rf"\b(?:kidding|joke|joking|scratch|cancel|ignore|forget|disregard|belay|undo|mistake|imagine|{MUSING})\b"
)
"""A line with one of these is not even guessed at."""
CHANGING = re.compile(
    r".*n't|no|non|not|never|nor|neither|none|nothing|dont|doesnt|wont|cant|cannot|without|hardly|if|unless|provided|"
    r"providing|assuming|case|whether|would|could|might|maybe|perhaps|possibly|or|either|but|only|except|otherwise|"
    r"else|"
    r"instead|rather|better|last|next|later|earlier|previous|previously|yesterday|tomorrow|when|whenever|once|after|"
    r"before|until|till|then|same|again|too|likewise|ditto|actually|"
    r"oops|sorry|wrong|meant|preview|suppose|thinking|considering|said|"
    rf"wrote|happened|resign|draw|concede|surrender|done|finished|eot|depends|depending|long|{_FOREIGN}"
)
"""With one of these, an aside may take back the order beside it, add to it, or put it at another time."""
STOCK_PHRASE = re.compile(
    r"\b(?:(\w+) or no \1|no time to (?:lose|waste)|last (?:chance|try|go|throw|push|stand)|nothing (?:fancy|to lose|"
    r"clever|subtle|ventured)|no (?:messing about|mercy|rush|hurry|heroics|prisoners|surprises?|choice)|why not|"
    r"now or never|(?:do|win) or die|all or nothing|at last|once more|once again|next to|same plan|as before|"
    r"too (?:\w+)|again|sorry|on to turn \d+|last turn(?=, so))\b"
)
"""Its words take nothing back."""
TELLING = re.compile(
    # Negation, doubt, conditions, alternatives and exceptions.
    r".*n't|no|non|not|never|nor|neither|none|nothing|nobody|dont|doesnt|didnt|wont|cant|cannot|without|hardly|"
    r"if|unless|provided|providing|assuming|case|whether|should|would|could|might|may|can|ought|maybe|perhaps|"
    r"possibly|probably|likely|or|either|else|otherwise|rather|but|except|excepting|excluding|apart|save|minus|less|"
    r"only|half|some|part|others?|rest|remaining|everyone|everybody|however|though|although|whichever|wherever|"
    rf"why|what|which|who|how|where|{MUSING}|"
    # Another language, in which any word might be a negation or a condition.
    rf"{_FOREIGN}|"
    # Another time.
    r"when|whenever|after|before|until|till|next|last|later|earlier|previous|previously|yesterday|tomorrow|soon|"
    r"eventually|someday|ago|already|yet|turns|usually|always|often|was|were|been|had|did|is|are|has|have|"
    r"went|came|got|took|ran|fell|sent|drove|flew|blew|struck|broke|lost|won|fought|held|made|left|sank|sunk|shot|"
    # The opponent, and what is thought or said and not done.
    r"you|your|yours|you'.*|he|kidding|joke|joking|scratch|wish|wonder|guess|suppose|imagine|"
    r"(?:think|consider|plan|intend|prepare|pretend|feint|expect|seem|look|appear|need|fear|say|said|want|like|"
    r"cancel|ignore|forget|postpone|delay|abort|call|skip|refuse|decline|refrain|avoid|stop|halt|cease|wait|await|"
    r"fail|abandon|leave|leav|quit|evacuate|vacate|exit|bypass|skirt|face|watch|observe|see|spot|threaten|surround|"
    r"hold|stay|remain|keep|defend|guard|own|control|belong|survive|die|lose|surrender|resist|repel|suffer|deserve|"
    r"regret|miss|block|screen|ready|love|hate)(?:s|es|ing)?|away|short|halfway"
)
"""A line with one of these is not even guessed at."""
ELSEWHERE = re.compile(
    r"a?round|behind|beyond|past|opposite|clear|side|short|outside|edge|(?:north|south)?(?:north|south|east|west)"
)
"""Before a place, these mean another place."""
GREETING = re.compile(
    r"^(?:hello|hi|hey|greetings|good (?:morning|afternoon|evening|day))(?: [a-z]+)? ?[,.!:-]+ (?=\w)", re.IGNORECASE
)
SIGN_OFF = re.compile(
    r"(?<=\w)(?:[.,;!]+| -+) (?:(?:many )?thanks|thank you|cheers|(?:best |kind )?regards|good luck|"
    r"all the best|best wishes|have fun)"
    r"(?: for (?:the|a|your)(?: [a-z]+){1,2}| again| a lot)?(?:[,.!]? (?!not?\b|never|maybe)[a-z]{2,})?\W*$",
    re.IGNORECASE,
)
HANDING_OVER = re.compile(
    r"(?:(?:and|ok|okay|so|now|right|that's it),? )*(?:(?:over|back) to you|(?:it's |it is )?your (?:move|turn|go)|"
    r"(?:the )?ball(?:'s| is) in your court|you're up)(?: now| then| again)?(?:,? (?!not?\b|never|maybe)[a-z]+)?"
)
COURTESY = re.compile(
    r"(?:sorry|apologies) (?:for|about) (?:the|my|being) (?:delay|wait|late|slow|long)(?: reply| answer| wait)?|"
    r"(?:(?:ok|okay|right|so),? )?(?:here(?: are|'s| is| come| go) )?(?:my |our |the )?(?:[a-z]+ )?"
    r"(?:orders|moves|move|turn|set-?up|deployment|allocations?|missions)"
    r"(?: for (?:this |the |game )?(?:[a-z]+ ){0,2}(?:turn|phase|cycle|segment|day)(?: \d\d?)?)?(?: are| follow)?:?|"
    r"(?:see you|talk to you|talk|until|till|more) (?:next (?:turn|time|week)|later|soon|tomorrow)|no hard feelings|"
    rf"here goes nothing|ready when you are|nothing personal|thanks again|{HANDING_OVER.pattern}"
)
OPEN_QUESTION = re.compile(
    r"(?:(?:and|but|so|by the way|btw),? )?(?:why(?! not| do(?:n't| not) (?:i|we))|(?:how|what)(?! about| if| say)|"
    r"where|when|who|which)\b[^?]*\?"
)
"""Such a question cannot be meant as an order."""
NUMBERS = {
    word: number
    for number, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1)
}

NOT_AN_ORDER = re.compile(
    r"\?|^\W*(?:(?:so|and|ok),? )?(?:(?:will|shall) (?:i|we|you|the|my|our|\S*\d)|(?:do|have) (?:i|we|you)\b"
    r"|(?:is|are|does|did|has|can|could|should|would|was|why|what|when(?= (?:is|are|do|does|can|will)\b)|where)\b)"
)
"""A question, with or without its mark."""
NEGATION = re.compile(r"n't\b|\b(?:not|never|dont|cannot|wont|no longer)\b")
_PHASE = (
    r"(?:(?:my|the|this|our) )?(?:(?:first|second|third|allied|nato|us|soviet|pact|iranian) )?(?:(?:movement|action|"
    r"player|combat|surface|air) )?"
    r"(?:turn|phase|moves?|orders|segment|go|movement|set-?up|deployment|cycle|activation)"
)
SOFTENERS = re.compile(
    r"\b(?:here|there|(?<!for )now|i have|i've got|i got|(?:on )?this one|for today|folks|guys|then)\b"
)
"""They change nothing in a line that ends a phase or passes."""
ENDING = re.compile(
    r"(?:(?:and|ok|okay|so|then|please|thanks|i|i'll|we|will|that|this|(?:that's|that is|this is) the) )*"
    rf"(?:(?:ends?|finish|finishes|concludes?|completes?)(?: of)? {_PHASE}"
    rf"|{_PHASE} (?:is |are )?(?:over|ends|ended|done|complete|completed|finished)|end|eot"
    r"|(?:i'm |i am |we're |we are |all )?(?:done|finished)|that(?:'?s| is) (?:all|it|everything|me done|me finished|"
    r"me|(?:my|the) lot|about it)"
    rf"|that(?:'?s| is) (?:all )?{_PHASE}(?: done| finished| over| completed?)?|that(?:'?s| is) all my actions|"
    r"that(?:'ll| will| should) do(?: it)?|"
    r"nothing (?:else|more|further)(?: moves| to (?:do|move|add))?"
    r"|no (?:more|further|other) (?:moves?|orders|actions|movement))"
    rf"(?: (?:for|with|from) (?:me|{_PHASE}))?(?: this (?:turn|phase|cycle|segment))?(?: (?:thanks|please|thank you))?"
)
PASSING = re.compile(
    r"(?:(?:ok|okay|so|please|i|i'll|we|we'll|will|just) )*(?:pass|passes|passing|skip|do nothing|nothing to do|"
    r"(?:the )?(?:default|standard|ready) (?:set ?-?up|deployment)|"
    r"sit this (?:one|\w+) out|(?:(?:i'm |i am |am )?(?:happy|fine|content) with|take|keep|use|go with|accept) "
    r"the (?:default|standard|ready|suggested|usual|historical) (?:set ?-?up|deployment|places|positions|missions)|"
    r"nothing(?= )|no (?:moves?|orders|actions?|(?:strategic )?(?:air )?missions))"
    rf"(?: (?:for|from) me)?(?: (?:for )?(?:(?:the rest of )?{_PHASE}|this time|today|now))?"
    r"(?: (?:with|on) (?:what(?:ever)?(?:'s| is) left|my remaining actions|rest))?"
    r"(?: (?:once|when) (?:those|these|that|they) (?:is|are) done)?(?: (?:thanks|please|"
    r"thank you))?"
)
SO_I_PASS = re.compile(
    r"^(?:my|our) \w+ (?:are|need) [a-z ]+, so (?=i(?:'ll| will)? (?:pass|rest))|^after (?:this|that),? (?=i(?:'ll| "
    r"will)? pass)|"
    r"^(?:(?:i|we)(?: have| am| are|'ve|'m|'re)(?: got)? |there is |there's )?(?:no|nothing|out of|happy with) [a-z ]+"
    r"(?:[,.;]|,? so) (?=(?:i(?:'ll| will)? )?pass|i'm done|end of )",
    re.IGNORECASE,
)
"""The reason that stands before a pass."""
_STAY = (
    r"(?:will |can )?(?:holds?|holding|stays?|staying|remains?|stands?|sits?|waits?|stops?|halts?|do(?:es)? nothing|"
    r"(?P<rests>rests?|resting|recovers?)|(?:does not|doesn't|do not|don't|won't) move|keeps? (?=station)|"
    r"as (?:suggested|drafted|per the default|it is|they are)|"
    r"(?:can )?(?:keeps?|takes?|use) (?:its|their|the) (?:ready|default|usual|standard) (?:places?|positions?|"
    r"missions?))"
    r"(?: ?(?:put|fast|firm|pat|still|tight|station|there|here|back|behind|in (?:place|port|reserve)|"
    r"(?:its|their|her) (?:ground|fire)|(?:in )?(?:its |their |her )?(?:default |ready |present |"
    r"current )?(?:positions?|places)|as (?:it is|they are)|"
    r"where (?:(?:it|she|he) is|they are)))*|(?:defends?|guards?|keeps?) there"
)
_EVERYONE = r"everything|everyone|everybody|all (?:of )?(?:my |our )?(?:units|ships|forces|troops)"
STAYING = re.compile(
    rf"(?:(?:and|the|my|i|i'll|we) )*(?P<who>(?:@ (?:and )?)*|(?P<all>{_EVERYONE}) |(?:{_EVERYONE}) else |rest |"
    rf"(?:all )?(?:the |my )?(?:others|(?:other|remaining) (?:units|ships|forces|troops)) |all else )?"
    rf"(?:{_STAY})(?P<object>(?: @(?: and)?)*)(?: this (?:turn|phase|segment|cycle)| for now)?"
)
"""With `@` for each of the player's units."""

_IRREGULAR = {
    "go": "went", "send": "sent", "run": "ran", "fall": "fell", "withdraw": "withdrew withdrawn", "drive": "drove",
    "bring": "brought", "take": "took taken", "fly": "flew flown", "blow": "blew blown", "dig": "dug", "come": "came",
    "strike": "struck", "lay": "laid", "break": "broke broken", "build": "built", "choose": "chose chosen",
}  # fmt: skip


def present_forms(phrase: str) -> set[str]:
    """Inflect a phrase's first word: "fall back" gives "falls back" and "falling back". Some forms are not English."""
    word, space, rest = phrase.partition(" ")
    endings = (word, f"{word}s", f"{word}es", f"{word[:-1]}ies", f"{word.removesuffix('e')}ing", f"{word}{word[-1]}ing")
    return {form + space + rest for form in endings}


PURPOSE_VERBS = frozenset(form for verb in PURPOSES.split("|") for form in present_forms(verb)) - {
    form for verb in ("support", "intercept", "form") for form in present_forms(verb)
}
GOING = frozenset(form for verb in _GO.split("|") for form in present_forms(verb))


def past_forms(phrase: str) -> set[str]:
    word, space, rest = phrase.partition(" ")
    regular = (f"{word.removesuffix('e')}ed", f"{word}{word[-1]}ed", f"{word[:-1]}ied")
    return {form + space + rest for form in (*regular, *_IRREGULAR.get(word, "").split())}


def folded(text: str) -> str:
    """Put text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ø", "o").replace("æ", "ae").replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
