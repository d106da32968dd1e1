"""Words that carry no topic, English forms that a stemmer cannot undo, and the months."""

_STOP_WORDS = """
a about above after again against all almost along already also although always am among an and
another any anybody anyhow anymore anyone anything anyway anyways anywhere are arent around as at be
became because become becomes been before being below beside besides between both but by can cannot
cant could couldnt did didnt do does doesnt doing done dont during each either else enough etc even
ever every everybody everyone everything few for from further get gets getting got gotta gotten had
has have having he her here hers herself him himself his how however i if im in into is isnt it its
itself ive just let lets many may maybe me might mine more most much must my myself neither no
nobody nor not nothing now of off often on once one ones only onto or other others otherwise ought
our ours ourselves out over own per perhaps please pls plz quite rather really same several shall
she should since so some somebody somehow someone something sometimes somewhat somewhere still such
than that thats the their theirs them themselves then there theres therefore these they this those
though through thus till to too toward towards u under unless until up upon ur us very via was we
were what whatever whats when whenever where whereas wherever whether which while who whoever whom
whose why will with within without wont would yet you your yours yourself ah aha alright btw cheers
er fyi gonna ha haha hello hey hi hm hmm huh idk imo kinda lol nah nope oh ok okay oops sorry sorta
thank thanks thx ty uh ugh um wanna well wow yeah yep yes yup
"""
_STOP_CHARACTERS = (
    "的了吗呢吧啊呀哦嗯哈嘛啦哎唉咦噢呗么"  # particles and interjections
    "我你您他她它咱们这那"  # pronouns
    "是也就都还又很把被和与及或而且着之在请"  # linking words
    "啥咋哪谁"  # question words
)
_IRREGULAR = """
began:begin begun:begin broke:break broken:break brought:bring built:build bought:buy caught:catch
children:child chose:choose chosen:choose came:come drew:draw drawn:draw drove:drive driven:drive
ate:eat eaten:eat fell:fall fallen:fall felt:feel fought:fight found:find flew:fly flown:fly
feet:foot forgot:forget forgotten:forget froze:freeze frozen:freeze gave:give given:give went:go
gone:go goes:go grew:grow grown:grow hung:hang heard:hear hid:hide hidden:hide held:hold
indices:index kept:keep knew:know known:know led:lead lost:lose made:make men:man meant:mean
met:meet paid:pay people:person rode:ride ridden:ride ran:run said:say saw:see seen:see sold:sell
sent:send shot:shoot sang:sing sung:sing sat:sit slept:sleep spoke:speak spoken:speak spent:spend
stood:stand stole:steal stolen:steal swam:swim swum:swim took:take taken:take taught:teach told:tell
thought:think threw:throw thrown:throw understood:understand woke:wake woken:wake wore:wear
worn:wear won:win women:woman wrote:write written:write
"""
_MONTH_NAMES = """
january february march april may june july august september october november december
"""

STOP = frozenset([*_STOP_WORDS.split(), *_STOP_CHARACTERS])
BASE_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
