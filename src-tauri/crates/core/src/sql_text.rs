//! Names and values as Spark and Databricks SQL, in which they stay text.

pub fn identifier(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

pub fn identifiers<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| identifier(name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Databricks reads `''` as two literals, so a quote takes a backslash.
pub fn literal(text: &str) -> String {
    let mut quoted = String::from("'");
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // `${name}` would be replaced by a variable, even here.
        let starts_variable = character == '$' && characters.peek() == Some(&'{');
        match character {
            '\\' | '\'' => quoted.extend(['\\', character]),
            _ if character.is_control() || starts_variable => {
                quoted += &format!("\\u{:04X}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "'"
}
