//! What the names in an API say about its ids.

use contract_model::fixture::leading_reference;

/// For `boardId` or `board_id`, `board`; for `id`, nothing. `None` if it names no id.
pub fn id_stem(name: &str) -> Option<String> {
    let whole = ["id", "uuid", "slug"].contains(&name.to_lowercase().as_str()).then_some("");
    let stem = ["_id", "-id", "Id", "ID"].iter().find_map(|ending| name.strip_suffix(ending));
    whole.or(stem).map(plain)
}

/// Whether a path's segment, such as `boards`, is the collection of things like `board`.
pub fn is_collection_of(segment: &str, stem: &str) -> bool {
    let segment = plain(segment);
    let with_ies = stem.strip_suffix('y').is_some_and(|it| segment == format!("{it}ies"));
    with_ies || segment.strip_prefix(stem).is_some_and(|rest| ["", "s", "es"].contains(&rest))
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// A member as a formula writes it after a value.
pub fn member(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word { format!(".{name}") } else { format!("[{}]", serde_json::Value::from(name)) }
}

/// A text as a fixture must write it, so that nothing in it is taken for a reference to a group.
pub fn escaped(text: &str, is_group: impl Fn(&str) -> bool) -> String {
    let is_reference = |at| leading_reference(&text[at..]).is_some_and(|(it, ..)| is_group(it));
    let doubled = |(at, c)| is_reference(at).then_some('$').into_iter().chain([c]);
    text.char_indices().flat_map(doubled).collect()
}
