//! The rules for what users call applications, versions, branches, tags, labels and environments.

/// The longest name, in characters.
pub const MAX_LENGTH: usize = 255;

/// Says why a text cannot be a name.
pub fn check(name: &str) -> Result<(), &'static str> {
    if name.trim().is_empty() {
        Err("must not be blank")
    } else if name.chars().count() > MAX_LENGTH {
        Err("must not be longer than 255 characters")
    } else if name.chars().any(char::is_control) {
        Err("must not hold line breaks or other control characters")
    } else if matches!(name, "." | "..") {
        Err("must not be `.` or `..`, which no URL can carry")
    } else {
        Ok(())
    }
}

/// Says why a text cannot be a line of free text, such as a URL.
pub fn check_line(text: &str) -> Result<(), &'static str> {
    let is_line = text.len() <= 2048 && !text.contains(char::is_control);
    if is_line { Ok(()) } else { Err("must be one line of at most 2048 bytes") }
}

/// What is left of a name without case and punctuation. Two applications that share it are
/// probably one application, spelt twice.
pub fn likeness(name: &str) -> String {
    let letters: String =
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if letters.is_empty() { name.to_owned() } else { letters }
}

/// A name as a heading: `order-service` and `orderService` are both `Order Service`.
pub fn display_name(name: &str) -> String {
    let mut heading = String::new();
    let mut previous = ' ';
    for letter in name.chars().map(|c| if matches!(c, '-' | '_') { ' ' } else { c }) {
        if previous.is_lowercase() && letter.is_uppercase() {
            heading.push(' ');
        }
        if previous == ' ' {
            heading.extend(letter.to_uppercase());
        } else {
            heading.push(letter);
        }
        previous = letter;
    }
    heading
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_are_allowed_but_blank_and_multi_line_ones_are_not() {
        assert_eq!(check("1.0.0+branch.feature/x 注文 100%"), Ok(()));
        for name in ["", " ", "a\nb", "..", &"x".repeat(256)] {
            assert!(check(name).is_err(), "{name:?}");
        }
    }

    #[test]
    fn case_and_punctuation_do_not_tell_names_apart() {
        assert_eq!(likeness("Order-Service"), likeness("order_service"));
        assert_ne!(likeness("order-service"), likeness("orders-service"));
    }

    #[test]
    fn display_names_are_words() {
        assert_eq!(display_name("order-service"), "Order Service");
        assert_eq!(display_name("orderService_v2"), "Order Service V2");
    }
}
