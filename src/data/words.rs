//! The words of a title, in any language. There is no list of stop words and no stemming: a word
//! that most titles have simply weighs next to nothing.

/// Stands for a text, whatever its case: its FNV-1a hash.
pub(super) fn key(text: &str) -> u64 {
    let letters = text.trim().chars().flat_map(char::to_lowercase);
    letters.fold(0xcbf2_9ce4_8422_2325, |hash, letter| {
        (hash ^ u64::from(letter)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// Calls `visit` with each word. Where a script leaves no spaces between its words, as Chinese,
/// Japanese and Thai do, every two neighboring letters stand in for one.
pub(super) fn for_each_word<'a>(title: &'a str, mut visit: impl FnMut(&'a str)) {
    for mut rest in title.split(is_separator) {
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|letter| is_unspaced(letter) != is_unspaced(first));
            let run;
            (run, rest) = rest.split_at(end.unwrap_or(rest.len()));
            if is_unspaced(first) && run.len() > first.len_utf8() {
                for ((start, _), (at, second)) in run.char_indices().zip(run.char_indices().skip(1))
                {
                    visit(&run[start..at + second.len_utf8()]);
                }
            } else {
                visit(run);
            }
        }
    }
}

/// Spaces, punctuation and symbols, but not the marks that many scripts put on their letters.
fn is_separator(letter: char) -> bool {
    let among_punctuation =
        matches!(letter, ..'\u{300}' | '\u{2000}'..'\u{3040}' | '・' | '،' | '।' | '\u{fe10}'..);
    among_punctuation && !letter.is_alphanumeric()
}

/// Thai and Lao, Burmese, Khmer, kana, and Chinese characters.
fn is_unspaced(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x9fff | 0x20000..=0x3ffff
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(title: &str) -> Vec<&str> {
        let mut words = Vec::new();
        for_each_word(title, |word| words.push(word));
        words
    }

    #[test]
    fn splits_any_script() {
        assert_eq!(words("T-light “holder”, 2x"), ["T", "light", "holder", "2x"]);
        assert_eq!(words("Le\u{301}on हिन्दी"), ["Le\u{301}on", "हिन्दी"]);
        assert_eq!(words("USB充电器、茶"), ["USB", "充电", "电器", "茶"]);
        assert_eq!(key("ЧАЙ "), key("чай"));
    }
}
