"""Puts plain words for signs and turns of phrase, before any name is looked up.

Whatever a wildcard cuts is reported, so that a name or a "not" in it is never lost.
"""

import re

from games.kit.language.english import SCENERY

_WORD = re.compile(r"[a-z0-9]+(?:(?:/|'(?!s))[a-z0-9]+)*")
_HEX = r"[a-z]?\d{4}"
_DIRECTION = r"(?:due )?(?:(?:(?:north|south)[- ]?)?(?:north|south|east|west)(?:wards?)?|[ns][ew])"
_WAY = r"\b(?:along|down|up|on|by|via|using|following|across|over|through) the (?:(?:main|coast|coastal|\w+ern) )?"
_GROUND = "(?:river|bridge|coast|valley|woods|forest|hills|desert|pass|gap|open)"
_BRIDGE = rf"(?:(?:the |both )?(?:bridges?|one) )?(?:at |between )?({_HEX})(?: and)? ({_HEX})"
_SETS_OFF = "(?:drive|move|advance|go|push|head|roll|turn|close|swing|wheel)(?:e?s|ing)?"
_FIRES = r"(?:fir(?:es?|ing)|launch(?:es)?|shoots?|throws?|unleash(?:es)?)"
_ALL_IT_HAS = r"(?:everything|all)(?: (?:it|they|she|we|i)(?:'ve|'s| have| has)(?: got)?)"
_LEAD_IN = (
    r"(?:right|well|now|ok|okay|alright|all right|so|fine|good|ouch|hmm+|oh well|anyway|very well|yes|sorry|"
    r"oops)(?=[,:!]| -)|"
    r"with (?:a bit of |a little |any |some )?luck|hopefully|as (?:planned|promised|before|expected|ordered)|"
    r"(?:it'?s |it is )?time (?:for|to)|i (?:think|guess|suppose)(?: that)?(?= i'll| i will| we'll)|"
    r"(?:i|we)(?:'ve| have) decided to|(?:on|in|at) the (?:\w+ ){1,2}(?:front|sector|axis|flank)|"
    r"(?:up |down )?in the (?:north|south|east|west|centre|center|meantime)|last(?:ly| but not least| of all)|"
    r"(?:for |with |as )?(?:my |the )?(?:first|second|third|fourth|fifth|sixth|next|last|final|remaining) actions?|"
    r"here (?:we go|goes)(?: nothing)?|action (?:1|2|3|4|5|6|7|8|9|one|two|three|four)|to (?:start|begin)(?: with)?|"
    r"(?:then,? )?(?:when|once|as soon as) i (?:get|have|roll) (?:more|the|enough|another|further) actions?|"
    r"after(?=,)|oh(?=,)|(?:and )?before (?:all )?that|orders for (?:the |this |my )?(?:\w+ )?(?:turn|phase|"
    r"cycle)(?=:)|make it(?= an? )|(?:and )?i meant?(?: for)?|"
    r"once (?:ashore|down|landed|there)|first of all|at the same time|same again(?=[,:])|elsewhere|in addition|"
    r"after that"
)
_COORDINATION = re.compile(r"\b(?:using|with) (?:the )?(?:(?:\S+'s )?tactical coordination\b(?! \d| in)|\S+'s \+1\b)")
"""The order does not name the aircraft that gives it."""
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[‐‑‒–—−]", "-"),
        (rf"^(?:(?:{_LEAD_IN})\b[,:.! -]*)+(?=\w)", ""),
        (
            r",? (?:and )?(?:never mind|even (?:if|at)|despite|regardless of|whatever|accept\w*|risk\w*|at the risk of|"
            r"no matter|ignoring|damn) (?:(?:the|it|they|any|of|gets?|is|are|risks?|becomes?|means|cost|that) )*"
            r"(?:fatigued?|tired|exhausted|exhaustion)\b|,? (?:fatigued?|tired) or (?:not|no fatigue)\b",
            " despite fatigue",
        ),
        (
            r"^([^,;]+?)(?<!the) (?:covers?|screens?|guards?|blocks?|watch(?:es)?|protects?|shadows?) (?:(?! and | "
            rf"to )[^,;])+? from (?={_HEX}\W*$)",
            r"\1 goes to ",
        ),
        (rf"\b(?:cross(?:es)?|fords?) the (?:{SCENERY}) and (?=attack|assault|storm|hit)", ""),
        (r"[-=]*>+|[→⇒➔➜⟶]", " to "),
        (rf"(?<![\w/-])({_HEX})(?: ?[-/] ?(?={_HEX}\b))", r"\1 "),
        (rf"(?<=\d{{4}} )({_HEX})(?: ?[-/] ?(?={_HEX}\b))", r"\1 "),
        (
            rf"\b((?:blow|demolish|destroy)\w*)(?: up)? {_BRIDGE},? and (?:also )?{_BRIDGE}( from [a-z ]+)?\W*$",
            r"\1 \2 \3\6 and \1 \4 \5\6",
        ),
        (r"(?<![\w/-])([1-9]\d?)(?: to | ?: ?|-to-)([1-9])(?![\w/-])", r"\1-\2"),
        (
            r"\b(?:(?:in)?to|for|towards?|(?<=s )on(?! to)) ((?:(?!\bto\b).)*?),? (?:or )?(?:get(?:s|"
            r"ting)? )?as (?:near|close|far) "
            r"(?:to it )?as (?:possible|(?:it|they|she|we|i) can(?: go| get)?)(?! to)",
            r"toward \1",
        ),
        (r",? (?:as \w+ as (?:possible|(?:it|they|she|we|i) can(?: go)?)|at all costs|if need be)(?! to| get)", ""),
        (
            r"(?:^|(?<=, ))((?:if|when|should) [^,;]+?),? (?:then )?(?:it |they |i |we )?(?:will |'ll |should |can |"
            r"may )?(advances?|"
            r"follows? up|moves? in)(?: into (?:it|the hex))?$",
            r"\2 \1",
        ),
        (
            r"\b(?:advanc\w+|follow\w* up|(?:occup|tak)\w+ (?:it|the hex)|(?:mov|push)\w* (?:in|on|forward))"
            r"(?: after combat| into (?:it|the (?:hex|town|city|village)))?,? "
            r"(?:if|when|should|once) (?:(?:it|they|he|we|i|the \w+) "
            r"(?:wins?|falls?(?: back)?|succeeds?|retreats?|breaks?|can|runs?|gives? way|(?:is|are) (?:destroyed|"
            r"eliminated|killed|wiped out)|dies?|"
            r"breaks? through)|"
            r"victorious|successful|(?:it|they|he|the (?:hex|enemy|defenders?))(?:'s|'re|'ve| is| are| has| have) "
            r"(?:empty|vacated|cleared|clear|gone|dead|destroyed|eliminated))\b",
            "advance if vacated",
        ),
        (r",? as (?:fast|quickly) as (?:possible|(?:it|they|she) can(?: go)?)", ""),
        (r",? followed by (?=(?:the [a-z]+(?: [a-z]+){0,3}|\S+(?:(?:,| and) \S+)*)$)", " with "),
        (
            r"\b((?:attack|assault|storm).*?),? (?:and (?:then )?|then )(?:takes?|occup(?:y|ies)|captures?) "
            r"(?:it|the (?:hex|ground|town|city|position))"
            r"(?: if (?:possible|(?:it|they) can))?$",
            r"\1 advance",
        ),
        (
            r"(?:,? (?:but|and) |^|(?<=,) )(?:(?:does|do|will|should|must|is|are) not|doesn't|don't|shouldn't|mustn't|"
            r"won't)(?: to)? advance\b|"
            r"\bwithout advancing",
            " no advance",
        ),
        (
            r"\b((?:attack|assault|storm|hit)\w* .*?)(?:,? (?:but|and)|,) (?:stay|remain|hold)(?:s|ing)? "
            r"(?:put|in place|where (?:it is|they are)|(?:its |their )?(?:ground|position)|in (?!\w+ mode)[\w -]+?)"
            r"(?: afterwards?)?$",
            r"\1, no advance",
        ),
        (r"\b(?:one|a single|just one) [a-z]+(?:, | \()(?=[a-z]+-\d)", ""),
        (r"\b(supports?|supporting) (\S+)'s (?:attack|assault)\b(?: on [a-z0-9 /-]+$)?", r"\1 \2"),
        (r"\b(?:in order|so as) to\b", "to"),
        (r"(?<=\S), (?:my|our) [a-z ]+,(?= [a-z]+s\b)", ""),
        (r"\b([a-m])(?:,| and| [+&]) (?=(?:[a-m](?:,| and| [+&]) )*[a-m] (troop|compan)(?:s|ies)\b)", r"\1 troop and "),
        (r"(?<=troop and )([a-m]) (?:troops|companies)\b", r"\1 troop"),
        (r"\bair cav(?:alry)?\b", "helicopters"),
        (
            r"\b(?:(?:that|which) can (?:reach|fire|bear)(?: it)?|(?<=[^a]s )(?:it|they|i|we) can (?:get|muster|"
            r"find))\b",
            "in range",
        ),
        (r"^(.+?),? and so do(?:es)? ([^,;]+)$", r"\2 and \1"),
        (r"^([^,;]+?) (?:takes?|brings?) ((?:its|their|her) (?!way|time)[^,;]+?) (?:along )?(?=to )", r"\1 and \2 go "),
        (
            r"^(?:i'll |i |we |we'll )?(?:rest|hold) (everyone|everything|everybody|all (?:my )?units)( else)?\b",
            r"\1\2 holds",
        ),
        (
            r"(?:^|(?<=[,;] )|(?<=and ))(?:i'll |i |i will |i'm going to )?(?:leave|keep) (.+?) (?:as|where) (?:it is|"
            r"she is|they are)\b",
            r"\1 holds",
        ),
        (rf"\b(?:cross(?:es)?|fords?) the (?:{SCENERY}) (?=to)", "goes "),
        (r"^(?:i|we)(?:'ll| will)? (?:just )?rest(?= this|$)", "everyone rests"),
        (r"\b(clos(?:es?|ing)) (?:in )?with\b", r"\1 toward"),
        (r"(?<!return )(?<!put )(?<!puts )\b(for|to|into|towards?) (?:the )?port (?:at|of|in)\b", r"\1"),
        (r"^(?:i|we)(?:'ll| will)? (?:hold|stay put|stand fast|sit tight) everywhere\b", "everyone holds"),
        (r"^(?:the|my|our) [a-z ]+ \(((?:[^(),]+,)+[^()]+|[^()]+ and [^()]+)\)", r"\1"),
        (r",? with ([^,;]+?) as (?:the |its |their |my )?(?:main |primary |priority )?target\b", r" at \1"),
        (r",? and (?:stays?|remains?) (?=in \w+ mode)", " "),
        (r"\b(t[fg] ?\d .+) with all (?:(?:its|her|the) )?ships\b", r"\1"),
        (r"\bonly attack(?= if| at)", "only"),
        (
            r"^(?:the [a-z0-9 ]+?|everyone|everybody) ((?:drop|jump|land|enter|move|deploy)s?|sets? up)"
            r"(?: in| first| as follows)*: (?=\S*\d)",
            r"\1 ",
        ),
        (r"\bevery(?:one|body|thing)(?: else)? (?:in|of|from) (?=the \d|\d+[a-z])", "the rest of "),
        (r"\b(t[fg] ?\d),? which (?:then )?(?=\w+s\b)", r"\1 and "),
        (r"(?<=\d{4}),? (?:just |well )?(?:with)?in (?:missile |ssm |gun |firing |striking )?range\b(?! of)", ""),
        (r"\b(?:resumes?|continues?) (?:its|their|the) (?:march|advance|drive|move)\b", "advances"),
        (r"^([^,;]+?) (?:takes|brings) ((?:the )?\S*\d\S*) (?:along )?(?=to )", r"\1 and \2 go "),
        (r"^((?:(?!attack|assault|land).)* to \w?\d{4}) in support$", r"\1"),
        (r"^(?:the )?rest (?:at |as )?(?:per )?default$", "the rest hold"),
        (r"\bi'll stop (?:there|here)\b", "i'm done"),
        (
            r"\b(?:both|all \w+|the \w+) (?:divisions|battalions|regiments|units|ships)[,:] (?=\S*\d\S* (?:at|in|to|"
            r"on)\b)",
            "",
        ),
        (r"(?<=\S) with everything$", " with every support"),
        (
            r"^(?:i'm happy with |i'll keep |keep |use )?(?:the )?(?:default|ready) \w+ for the (?:rest|others)$",
            "the rest hold",
        ),
        (r"^(?:i|we)(?:'ll| will)? let (?:my|our|the) (?:troops|units|men) rest\b", "everyone rests"),
        (
            rf"\b(?:next to|adjacent to|beside|alongside) the (?:(?!and |then )[a-z-]+ ){{1,3}}(?:in|at) (?={_HEX}\b)",
            "near ",
        ),
        (r"(?<=\w)(?<!\bi)(?<!\bwe)(?<!you) should (?!(?:it|they|she|the|i|we|have|be|\S*\d\S*)\b)", " "),
        (r"\b(supported by [^,;]+) only$", r"\1"),
        (r"^(i pass)(?: too| as well)?, the [a-z ]+$", r"\1"),
        (r"^([^,;]+?) (?:takes?|brings?) ((?:its|their) [^,;]+?) along and\b", r"\1 and \2"),
        (r"\b(\d)(?:st|nd|rd|th) (?:battalion|bn)(?:,| of)?(?: the)? (\d+)(?:st|nd|rd|th)\b", r"\1/\2"),
        (r"\b([a-m] (?:company|troop))(?:'s)? tanks\b", r"the \1"),
        (r"\b(?:leaves?) ((?:the )?[a-z' -]+?|\w?\d{4}) for (?=\w)", r"goes from \1 to "),
        (r",? (?:as (?:fast|far) as (?:it|they) will go|so far as possible)\b", ""),
        (
            r",? with (?:all |whatever |full |maximum |what )(?:of )?(?:its |their |her |"
            r"the )?(?:remaining )?(?:movement|points|mps?|ops?)(?: points)?(?: (?:is|are|it has|they have) left| "
            r"remains?)?\b",
            "",
        ),
        (r"\b(?:brings?|puts?) ([^,;]+?) on (?:the map )?(?=at |by |via )", r"\1 enters "),
        (r"^(\S+(?: guards)?) (?:in|on) at (?=\d{4},? (?:and |then )*[a-z]{2,} )", r"\1 enters at "),
        (r"\benters? (?=\d{4},? (?:and |then )*(?:mov|go|head|driv))", "enters at "),
        (r",? (?:and )?(?:takes?|taking|brings?|bringing) ((?:(?! to ).)+?) along(?= *(?:$|[,;]))", r" with \1"),
        (
            r"\b(?:takes?|brings?) ((?:its|their|the) \w+(?: and \w+)?) (?:along )?(?=(?:down|up|"
            r"along) the )(?:\w+ ){2,3}road and\b",
            r"and \1",
        ),
        (r"\b(?:joins?) (?:it|them|her) there\b", "goes there too"),
        (
            r"\b(?:follow|follows) (?:the )?\S+(?: guards)? (?:in |on )?(?:as far as|and (?:stop|stops) (?:at|in)) ",
            "goes to ",
        ),
        (
            r"\bstays? (?:put |where (?:it is|she is|they are) |in place )?and (?=fire|attack|shoot|launch|dig|build|"
            r"fortif)| from where (?:it is|she is|they are|they stand)\b",
            " ",
        ),
        (
            r"\b(?:every|all(?: the| its| her| their)?) missiles? (?:in range|that will reach|(?:it|she) has)",
            "utmost missiles",
        ),
        (r",? (?:and |with )?(?:everything|all of (?:it|them)) (?:on|at) (?=the )", " at "),
        (r"\bputs? in (?=an? )|\b(?:does|do) (?=an? \w+ attack)", "makes "),
        (r"\bwith whatever (?:kind of )?attack (?:it|they) can(?: still)? afford\b|\bas a task force\b(?= to)", ""),
        (r"\b(?:boys|lads|guys|chaps)\b", ""),
        (
            r"(?:\bthe |^)((?!all|the|rest|remainder|units|every|whole)(?:[a-z]+ ){1,2})of (\d+[a-z]{1,2})\b(?<!st|nd|"
            r"rd|th)(?!/)",
            r"\2's \1",
        ),
        (r"\bhalf (?:of (?:them|it) )?(?:on|at) ([^,;]+?),? (?:and )?(?:the other )?half (?:on|at) ", r"at \1 and "),
        (
            r"\b(?:split|divid|shar)\w* (?:(?:its|her|their|the) (?:fire|missiles) )?(?:evenly |equally )?between\b",
            "at",
        ),
        (r",? half (?:each|on each|and half)\b", ""),
        (r"\b(?:and|then) have (?=\S)", "and "),
        (r"^(?:detach|take|get) ([^,;]+?) and (send|move|sail|march|bring|run) (?:her|it|them)\b", r"\2 \1"),
        (r"^keep ([^,;]+?) (?=(?:mov|go|head|roll|push|sail|steam|driv|advanc)ing\b)", r"\1 "),
        (r"\b(no \w+) (?:needed|required|necessary)\b", r"\1"),
        (r"\b(attacks?|assaults?) (?:on |against )?the same (?:hex|target)\b", r"\1 it"),
        (r"^(?:i|we) (?:make|conduct|do) (?:one|an?) (?:\w+ )?(drop|landing)(?: with \w+ \w+)?: ", r"\1 "),
        (r"^(?:i|we)(?:'d| would) like ([^,;]+?) (?=(?:in|at) )", r"\1 "),
        (r"\bforces? the pass\b", "attacks"),
        (r"\bwith (?:its |their )?(?:own )?(artillery|air|naval) (?:in support|supporting)\b", r"with \1 support"),
        (r"\bbut (?=only (?:at|if|with)|no |without )|\bgeneral (?=direction)", ""),
        (
            r"\b(?:spends?|uses?) (?:an|one|(?:my|the) \w+) action (?:to|on)\b",
            "",
        ),
        (r"\b(?:lets? (?:fly|loose|rip)|opens? up)(?=.* (?:at|on) )", "fires"),
        (
            rf"\b({_FIRES}) (?:with )?(?:{_ALL_IT_HAS}|everything|the lot|all (?:her|its|their) (?=\w+s\b))",
            r"\1 utmost ",
        ),
        (r"\bempt(?:y|ies) (?:her|its|their) (?:launchers|tubes|magazines)", "fires utmost"),
        (r"(?:,? (?:concentrating|focus+ing|aiming)(?: \w+)?|, all(?: of it)?) (?:on|at|for)\b", " at"),
        (r"\b(?:throws?|hurls?|flings?) (?!utmost)(.+?) (?:at|against)\b", r"\1 attacks"),
        (r"\b(?:clears?|drives?|push(?:es)?|kicks?|throws?) (the [a-z ]+) (?:out of|from)\b", r"attacks \1 in"),
        (r"\b(?:opens?|starts?|begins?|leads? off|kicks? off) with (?=an? )", ""),
        (r"\b(?:will )?(?:have|take)s? (?:a breather|a break|the (?:day|turn) off)(?: to \w+)?", "rests"),
        (r"\bcatch(?:es)? (?:its|their) breath", "rests"),
        (
            r",? and (?:holds?|secures?|occup(?:y|ies)|defends?) (?:it|the (?:hex|town|city))\W*$|\(no attack\)| "
            r"next door\b",
            "",
        ),
        (rf"\b(?:one|two|three|four|five|six|\d) hex(?:es)?(?=(?: {_DIRECTION})? to {_HEX}\b)", ""),
        (r"\b(?:staying|remaining|still) (?=in \w+ mode)", ""),
        (r",? (?:and |with )([^,;]+?) join(?:s|ing)? in\b", r" with \1"),
        (
            r"\bthe (?!rest|whole|remainder)([a-z ]+?) of the (\d+(?:st|nd|rd|th))\b(?! [a-z]*(?:guards|div))",
            r"the \2's \1",
        ),
        (r"\b(all \w+|both) ([a-z]+s) of the (\d+(?:st|nd|rd|th))\b", r"\1 \3's \2"),
        (r"\bsend(?:s|ing)? ((?:(?! to ).)+?) (?:in )?against\b", r"\1 attacks"),
        (rf"^(?:i|we) (?:want|need) ([^,;]+?) (?:in|at) (?={_HEX}\b)", r"\1 to "),
        (r"^(?:the|my|our) [a-z ]+, (\S*\d\S*),(?= [a-z]+s\b)", r"\1"),
        (r"\b(?:keeps?|continues?|carr(?:y|ies) on|spends? (?:its|their) (?:\w+ ){1,3}?)(?: on)? ?(?=\w+ing\b)", ""),
        (r"\b(?:turns?|comes? about|wheels?) to (?=engage|attack|fire)|(?<=and )from there |(?<=then )from there ", ""),
        (r" from there\W*$|\btakes? the \w+ern route\b,?(?= \w+ing)", ""),
        (r"\b(?:takes?|brings?) ([^,;]+?) (?:along )?(?:with (?:it|her|them)|along) (?=to)", r"and \1 go "),
        (
            rf"(?<=\d{{4}}),? (?:just |right )?(?:{_DIRECTION} of|next to|beside|outside|behind|"
            r"off(?! (?:the )?(?:map|board))|near) [a-z -]+\W*$",
            "",
        ),
        (rf"\baway from [^,;]+?,? (?=to {_HEX}\b)", ""),
        (r"\b(?:along|down|up|on) the rail(?:way|road| line)(?= to)", "by rail"),
        (r"\bbreaks? (?!down|up)([^,;]+?) (?:down|up)\b", r"break down \1"),
        (r"\b(air|artillery|naval) and (air|artillery|naval) support\b", r"\1 support and \2 support"),
        (
            r"\b(?:(?:supported|backed) by|with) everything (?:that can (?:reach|fire)|available|in (?:support|range))|"
            r"\bwith (?:all (?:available |possible )?|full |maximum )support\b",
            "with every support",
        ),
        (r"^(?:at )?(?:full|flank) speed(?: ahead)?,? (?=to|for)", "go at full speed "),
        (r"(?<=\w), targett?ing\b", " at"),
        (r"[,;] no attacks?(?: this (?:time|turn))?\W*$|,? (?:but|and) (?:does|do)(?: not|n'?t) attack(?=,|\W*$)", ""),
        (r",? where (?:it|they|she) (?=digs?|attacks?|rests?|will (?!be))", " and "),
        (r"^([^,;]+?) (?:is|gets|will be) (?:attacked|assaulted|hit) by ([^,;]+?)(?=,|\W*$)", r"\2 attacks \1"),
        (r"\b(attacks?|assaults?|hits?|engages?|shells?|bombs?|at|on|against) your\b", r"\1 the"),
        (
            r"\b(?:starts?|begins?|opens?) by (?=\w+ing\b)|\bholds? (?:her|its|their) fire and |"
            r"\bfull (?=\w+ support)",
            "",
        ),
        (r"\bwith (?:the )?(?:help|aid|assistance) (?:of|from)\b", "supported by"),
        (r",? (?:taking|bringing) ([^,;]+?) (?:along|with (?:it|her|them))\b", r" with \1"),
        (
            r"^((?:(?!\b(?:the|my|her|its|their|all|both|two|three|four|five|six|other|nato|soviet) escorts).)+?) "
            r"(?:shepherds|leads|escorts|convoys) (?=[^;]+? (?:to|towards?|into) )(?!the (?:way|advance|attack|"
            r"assault))",
            r"\1 and ",
        ),
        (r"\b(?:next|adjacent|up) to ([^,;]+?),? and (attacks?|assaults?) (?:it|them)\b", r"toward \1 and \2 \1"),
        (r"\b(advances?|advancing) into the (?:town|city|hex|village)\b(?! at| in)", r"\1"),
        (r"\b(the \w+s) (?:holding|defending|dug in at|occupying) ", r"\1 in "),
        (rf"\bfrom the {_DIRECTION}(?=,|\W*$)", ""),
        (r", objective\b", " and heads for"),
        (r"\bdisengages? and (?=(?:falls?|pulls?) back|withdraws?|retreats?|moves?)", ""),
        (r"\btakes? up (?:an? |its |their )?(?:\w+ )?positions? (?:at|in)\b|\bends? up (?:at|in)\b", "goes to"),
        (r"\bgo(?:es)? in again (?:at|against)\b", "attacks"),
        (r"\bpicks? (?:its|her|their) way\b|\bmakes? a break(?= for)", "goes"),
        (
            r"\bas far ([^,;]*?)\b(?:to|towards?) ([^,;]+?) as (?:possible|(?:it|they|she) (?:can|will)(?: go| get)?)",
            r"\1toward \2",
        ),
        (r"(?<=gunfire) support\b(?! from)|\b(?:try|tries) (?=an? \w+ (?:attack|assault))|^i'd better ", ""),
        (r", calling in\b", " supported by"),
        (r"\btr(?:y|ies) for\b", "goes to"),
        (r"\bunder (?:the )?cover of\b", "supported by"),
        (r"(?<=s)' (?:guns|gunfire|fire)\b|'s gunfire\b", ""),
        (r"\b(?:that|which) (?:is|are) (?=in range)|\bwithin (?=range)", "in "),
        (r"\bw/ ?", "with "),
        (r"[&+]|\bplus\b(?! \d\b)|\bas well as\b|\bwhile\b", " and "),
        (r"@", " at "),
        (r"\b(?:and )?(?:after that|afterwards|followed by)\b", " then "),
        (r"^\W*(?:first|next|second|third|orders?(?=:))\b(?! (?:turn|phase))", ""),
        (r"[.!]+(?= |$)", " ; "),
        (rf"(?<![\w/-])(?<!the )(?<!hq ){_DIRECTION}(?![\w/-]| of| edge| sea| atlantic| cape)(?!\W*$)", ""),
        (r"\b(?:take|follow)s? the (?:(?:main|coast|coastal|\w+ern) )?(?:road|highway|autobahn)\b", "moves by road"),
        (
            r"\b(supports?|supporting|support of|support for) (?:(?:the|this|that) (?:attack|assault|landing)|it|"
            r"them)\b(?: on [a-z0-9 /-]+$)?",
            "support",
        ),
        (r"\bmakes? for\b", "heads for"),
        (r"\bthe (?:road|crossroads|junction) (?=at|in)|(?<=\b(?:at|in) )the (?!rest|direction|road|high|auto)", ""),
        (rf"{_WAY}(?:road|highway|autobahn)\b(?! (?:at|in|between)\b)(?!.*\b(?:attack|assault))", " by road "),
        (rf"{_WAY}(?:road|highway|autobahn)\b(?! (?:at|in|between)\b)", ""),
        (rf"\b{_SETS_OFF}(?: up| in| on| forward)? +and (?=attack|assault|storm|hit|engage|fire|tak|seiz|occup)", ""),
        (r"\bwhere (?:it|she|they) (?:is|are|stands?|lies?)\b", "in place"),
        (r"\b(?:firing|defensive|blocking|attack) (?=positions?\b)", ""),
        (r"\bwith (?:everything|all) (?:it|they|she|we|i)(?:'ve|'s| have| has)(?: got)?", ""),
        (
            r"\b(?:has|have|takes?) (?:an?|another|one)(?: last| final| parting| more| quick)? (?:go|crack|"
            r"(?:pot ?)?shot|swing|pop) at\b",
            "attacks at",
        ),
        (r"\b(?:calling|calls?) (?:on|in|for) ([^,;]*?) (?:for|in|as) (?:\w+ )?support\b", r"support \1"),
        (r"\bmakes? (?:best|full|flank|all) speed\b", "heads at full speed"),
        (r"\b(?:go(?:es)?|moves?) in against\b", "attacks"),
        (
            rf"\b(?:just |right |close )?(?:{_DIRECTION} of|next to|near|beside|outside|behind|alongside|in front of) "
            rf"(?:(?:(?!and |then )[a-z-]+ ){{0,3}}[\w/-]+,? )??(?:in|at|to|hex) (?={_HEX}\b)",
            "to ",
        ),
        (r"(\battack.*) overhead\b", r"\1 in support"),
        (r"\bbrings? up the rear(?: at| in| to)?", "follows to"),
        (
            rf"{_WAY}{_GROUND}(?=,? (?:to|towards?|into)\b)",
            "",
        ),
        (r"\bas (?:far|close|near) as (?:possible|(?:it|they) can(?: go| get)?) (?:to|towards?)\b", "toward"),
        (r"\b(towards? .*?),? as (?:far|fast) as (?:possible|(?:it|they) can(?: go| get)?)", r"\1"),
        (r"\b(troop|company) ([a-m]),? (?:of )?(?=\d+/)|\b([a-m]) (?:troop|company),? (?:of )?(?=\d+/)", r"\2\3/"),
    )
]


def plainly(text: str) -> tuple[str, list[str]]:
    """Respell a text that is in lower case. Also return the words that were cut although no idiom lists them."""
    text, cut = _COORDINATION.sub("coordinate 1", text), list[str]()
    for pattern, replacement in _RESPELLINGS:
        if found := list(pattern.finditer(text)):
            listed = {"s", *_WORD.findall(re.sub(r"\\.", " ", pattern.pattern))}
            for each in found:
                kept = {*listed, *_WORD.findall(each.expand(replacement))}
                cut.append(" ".join(word for word in _WORD.findall(each[0]) if word not in kept))
            text = " ".join(pattern.sub(replacement, text).split())
    return text, list(filter(None, cut))
