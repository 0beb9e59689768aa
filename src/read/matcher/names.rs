//! The names that a title goes by, each spelled in one way.

const ARTICLES: &str = "the a an le la les l el los las il lo i der die das det den de het o os";
/// Each stands for its place, counted from 1.
const NUMBERS: [&str; 2] = [
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
     sixteen seventeen eighteen nineteen",
    "i ii iii iv v vi vii viii ix x",
];
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
/// Before a number, these add nothing: "Vol. 2" is "2".
const INSTALMENTS: [&str; 5] = ["part", "pt", "vol", "volume", "chapter"];
const SPELLINGS: [(&str, &str); 5] =
    [("doctor", "dr"), ("mister", "mr"), ("saint", "st"), ("versus", "vs"), ("grey", "gray")];
/// Each letter, followed by its accented forms.
const ACCENTS: &str = "aàáâãäåāăą cçćč dďđð eèéêëēėęě gğ iìíîïīı lł nñńň oòóôõöøōő rř sśşšș tţťț \
    uùúûüūůű yýÿ zźżž 2² 3³";

/// How much of a title a name stands for, from the surest match to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Whole,
    /// "Se7en" of "Seven (Se7en)".
    Alternative,
    /// "A New Hope" of "Star Wars: Episode IV - A New Hope".
    Part,
    /// "Kill Bill" of "Kill Bill: Vol. 2". It can mean the longer title, but never the reverse.
    Opening,
}

pub(super) struct Name {
    /// Without its article, case, accents, punctuation and spaces, and with numbers in digits.
    pub key: String,
    pub article: Option<&'static str>,
    pub extent: Extent,
}

impl Name {
    pub fn new(text: &str, extent: Extent) -> Self {
        let mut words = words(&article_first(text));
        let article = words.first().filter(|_| words.len() > 1).and_then(|word| article(word));
        words.drain(..usize::from(article.is_some()));
        Self { key: standardize(&words).concat(), article, extent }
    }
}

/// Every name of a title.
pub(super) fn names(title: &str) -> impl Iterator<Item = Name> {
    let mut bracketed = title.split(" (");
    let main = article_first(bracketed.next().unwrap_or(title));
    let mut names = vec![Name::new(&main, Extent::Whole)];
    names.extend(title.contains(" (").then(|| Name::new(title, Extent::Whole)));
    for other in bracketed {
        let other = other.trim_end_matches([')', ' ']).trim_start_matches("a.k.a. ");
        names.push(Name::new(other, Extent::Alternative));
    }
    names.extend(short_forms(&main));
    names.into_iter().filter(|name| !name.key.is_empty())
}

/// What a title may be shortened to and still name the same work. What stands before a subtitle
/// does not, as a rule: it names the series, whose spin-offs are other works.
fn short_forms(title: &str) -> Vec<Name> {
    const MOST_PARTS: usize = 8;
    let parts = title.split(": ").flat_map(|part| part.split(" - "));
    let parts = Vec::from_iter(parts.take(MOST_PARTS));
    let short = |text: &str| Name::new(text, Extent::Part);
    let mut forms =
        Vec::from_iter(without_author(parts[0]).filter(|_| parts.len() == 1).map(short));
    for cut in 1..parts.len() {
        let (head, tail) = (parts[..cut].join(" "), parts[cut..].join(" "));
        let numbering = standardize(&words(parts[cut]));
        match Vec::from_iter(numbering.iter().map(String::as_str))[..] {
            // "Dune: Part One" and "Star Wars: Episode IV".
            ["1"] => forms.push(short(&head)),
            ["episode", number] if is_number(number) => forms.push(short(&head)),
            [number] if is_number(number) => forms.push(Name::new(&head, Extent::Opening)),
            _ => {
                // "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb".
                forms.extend(head.strip_suffix(" or").map(short));
                // A long name is seldom that of a series: "Interview with the Vampire: The …".
                forms.extend((words(&head).len() > 3).then(|| Name::new(&head, Extent::Opening)));
                // "Star Trek II: The Wrath of Khan" is also known without its number.
                let mut series = standardize(&words(&head));
                let is_numbered = series.pop_if(|last| is_number(last)).is_some();
                forms.extend(is_numbered.then(|| short(&format!("{} {tail}", series.join(" ")))));
                // "The Professional" of "Léon: …" stands alone, unlike "Covenant" of "Alien: …".
                forms.extend(Some(short(&tail)).filter(|it| is_numbered || it.article.is_some()));
            }
        }
    }
    forms
}

/// "Life of Brian" of "Monty Python's Life of Brian". An author has a full name, unlike the owners
/// in "Schindler's List" and "A Bug's Life".
fn without_author(title: &str) -> Option<&str> {
    let (owner, rest) = title.split_once("'s ").or_else(|| title.split_once("’s "))?;
    let owner = words(owner);
    (owner.len() > 1 && article(&owner[0]).is_none() && owner[0] != "my").then_some(rest)
}

/// Whether two titles have a word in common that is long enough to mean something. Its ending
/// may differ.
pub(super) fn share_a_word(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let stem = |word: &String| String::from_iter(word.chars().take(6));
    a.iter().any(|word| word.len() > 3 && b.iter().any(|other| stem(word) == stem(other)))
}

fn article(word: &str) -> Option<&'static str> {
    ARTICLES.split(' ').find(|article| *article == word)
}

/// "Godfather, The" becomes "The Godfather".
fn article_first(title: &str) -> String {
    let is_article = |last: &str| matches!(&words(last)[..], [word] if article(word).is_some());
    match title.rsplit_once(", ") {
        Some((rest, last)) if is_article(last) => format!("{last} {rest}"),
        _ => title.into(),
    }
}

fn words(text: &str) -> Vec<String> {
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let letters = text.chars().flat_map(char::to_lowercase).filter(|letter| !is_accent(letter));
    let text = String::from_iter(letters.map(unaccented)).replace(['&', '+'], " and ");
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn unaccented(letter: char) -> char {
    if letter.is_ascii() {
        return letter;
    }
    let family = ACCENTS.split(' ').find(|family| family.contains(letter));
    family.and_then(|family| family.chars().next()).unwrap_or(letter)
}

/// Spells numbers in digits, and words in the American way.
fn standardize(words: &[String]) -> Vec<String> {
    let mut standard: Vec<String> = Vec::new();
    for word in words {
        let word = number(word).map_or_else(|| american(word), |number| number.to_string());
        if is_number(&word) {
            standard.pop_if(|last| INSTALMENTS.contains(&last.as_str()));
        }
        standard.push(word);
    }
    standard
}

fn number(word: &str) -> Option<usize> {
    let place = |list: &str| list.split(' ').position(|name| name == word);
    let small = NUMBERS.into_iter().find_map(place).map(|place| place + 1);
    small.or_else(|| place(TENS).map(|place| 10 * (place + 2)))
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn american(word: &str) -> String {
    match SPELLINGS.iter().find(|(other, _)| *other == word) {
        Some((_, usual)) => (*usual).into(),
        // "Colour" and "neighbours", but not "four", "hours" or "court".
        None if word.find("our").is_some_and(|at| at >= 3) => word.replace("our", "or"),
        None => word.into(),
    }
}
