//! Limits on names and chat, which come from other machines and cannot be trusted.

/// The most characters in a line of chat.
pub const MAX_CHAT_CHARS: usize = 160;
/// The most characters in the name that a player asks for.
pub(crate) const MAX_NAME_CHARS: usize = 20;
/// The most characters in a name with the number that tells players of the same name apart.
pub(crate) const MAX_DISPLAY_NAME_CHARS: usize = MAX_NAME_CHARS + 2;

/// Whether a terminal or a text layout would obey `character` instead of showing it.
fn is_control_or_format(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{ad}' // soft hyphen
            | '\u{61c}' // Arabic letter mark
            | '\u{180e}' // Mongolian vowel separator
            | '\u{200b}'..='\u{200f}' // zero-width characters and direction marks
            | '\u{2028}'..='\u{202e}' // line separators and direction overrides
            | '\u{2060}'..='\u{206f}' // invisible operators and direction isolates
            | '\u{feff}' // byte order mark
            | '\u{e0000}'..='\u{e007f}' // tags
        )
}

/// Returns `text` without control and format characters, cut to `max_chars`, and trimmed.
pub(crate) fn sanitize(text: &str, max_chars: usize) -> String {
    let visible: String = text
        .chars()
        .filter(|&character| !is_control_or_format(character))
        .take(max_chars)
        .collect();
    visible.trim().to_owned()
}
