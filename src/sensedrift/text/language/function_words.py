"""The closed classes of some languages: articles, pronouns, prepositions, auxiliaries and so on."""

from typing import NamedTuple


class ClosedClasses(NamedTuple):
    function_words: frozenset[str]
    numbers: frozenset[str]


def _classes(function_words: str, numbers: str) -> ClosedClasses:
    return ClosedClasses(frozenset(function_words.split()), frozenset(numbers.split()))


_NORWEGIAN = _classes(
    """all alle allerede alt altså andre annen annet at av bak bare begge blant bli både burde da
    de dem den denne deres derfor dersom det dette din disse dog du efter ei eller ellers en enn
    ennå et etter for foran fordi fra før gjennom ha han hans hen henne hennes her hit hos hun hva
    hvad hvem hver hvilken hvis hvor hvordan hvorfor ifølge igjen ikke ingen inn innen jeg jo kun
    kunne man mange med meg meget mellom men mens mer mig min mot mye måtte ned nei nemlig noe noen
    nok når og også om omkring opp oss over paa på sammen seg selv siden sig sin skulle slik som så
    saa til under ut uten ved vel vi ville vår være""",
    """to tre fire fem seks sju syv åtte ni ti elleve tolv tjue tyve tretti hundre tusen million
    første tredje fjerde""",
)

CLOSED_CLASSES = {
    "en": _classes(
        """a about above across after again against all almost along already also although always
        am amid among amongst an and another any anybody anyone anything are around as at be
        because been before behind being below beneath beside besides between beyond both but by
        can cannot could despite did do does down during each either else enough even ever every
        everybody everyone everything except few for from had has have he hence her here hereafter
        hereby herein heretofore herewith hers herself him himself his hitherto how however i if in
        indeed inside into is it its itself just least less lest many may me might more moreover
        most much must my myself neither never nevertheless no nobody none nor not nothing
        notwithstanding now of off on once only onto or other otherwise ought our ours ourselves
        out outside over own per perhaps quite rather same several shall she should since so some
        somebody someone something still such than that the thee their theirs them themselves then
        thence there thereafter thereby therefore therein thereof thereon thereto these they this
        those thou though through throughout thus thy till to too toward towards under unless until
        unto up upon us very via was we were what whatever when whence whenever where whereas
        whereby wherein wherever whether which while whilst who whoever whom whose why will with
        within without would ye yes yet you your yours yourself""",
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand million billion trillion first second third fourth fifth sixth
        seventh eighth ninth tenth""",
    ),
    "de": _classes(
        """ab aber ach all alle allein aller alles als also am an ander andere anderer andre ans
        auch auf aufs aus außer außerdem bei beide beider beim bevor bis da dabei dadurch dafür
        dagegen daher dahin damit danach daneben dann daran darauf daraus darin darum darunter
        darüber das dass davon davor dazu dazwischen daß dein denn dennoch der derjenige derselbe
        deshalb dessen dich die dies diese dieser dir doch dort dran drauf drin drum du durch
        durchs dürfen eben ehe ein einander einer einige einmal entlang entweder er eres es etwa
        etwas euch euer für gar gegen gegenüber hab haben hat her herab heran herauf heraus herbei
        herein herum herunter hervor hie hier hierauf hierher hin hinab hinauf hinaus hindurch
        hinein hinter hinunter hinweg hinzu hätt ich ihm ihn ihnen ihr im immer in indem indes
        indessen ins irgend irgendein ja je jed jede jeder jedoch jemand jene jener jenseits
        jetzt kein können man manch mancher mehr mein mich mir mit miteinander mußt möcht mögen
        müssen müßt nach nachdem neben nebst nein nicht nichts nie niemand noch nun nur ob
        obgleich obwohl oder ohne schon sehr sein seit seitdem selber selbst sich sie so sobald
        solch solcher soll sollen sondern sonst soviel sowie sowohl statt trotz um umher und uns
        unser unserm unsern unsre unter viel vom von vor wann warum was weder wegen weil welch
        welcher wenn wer werden weshalb wider wie wieder wir wo wobei woher wohin wohl wollen
        womit woran worauf wozu während zu zum zur zwar zwischen über""",
        """eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig dreißig vierzig
        fünfzig sechzig hundert tausend million erst erster zweit zweiter dritt dritter""",
    ),
    "no": _NORWEGIAN,
    "nb": _NORWEGIAN,
}

# Where every noun has a capital, a common noun is known by the determiner before it.
DETERMINERS = frozenset(
    """der die das den dem des ein eine einen einem einer eines kein keine mein meine meinen meinem
    meiner sein seine seinen seinem seiner ihr ihre ihren ihrem ihrer dieser diese dieses diesen
    diesem im am vom zum zur beim ins""".split()  # noqa: SIM905
)
