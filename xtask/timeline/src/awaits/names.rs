//! Shortens a symbol to a name that a reader can look up.

/// The methods by which a future or a stream is polled. The type's name says more.
const POLLS: [&str; 2] = ["poll", "poll_next"];

/// Whether a symbol is the body of an `async fn`, an `async` block or a closure.
pub fn is_body(symbol: &str) -> bool {
    let path = without_generics(symbol);
    path.rsplit("::").next().is_some_and(|last| last.starts_with('{'))
}

/// A symbol's path, without generics, traits and closures.
pub fn plain(symbol: &str) -> String {
    let path = without_generics(symbol);
    let mut parts: Vec<_> = path.split("::").filter(|part| !part.is_empty()).collect();
    parts.retain(|part| !part.starts_with('{'));
    parts.pop_if(|last| POLLS.contains(last));
    parts.join("::")
}

/// A [`plain`] path without the module that a library has only to hold that type.
pub fn short(path: &str) -> String {
    let parts: Vec<_> = path.split("::").collect();
    let is_private = |module: &str, item: &str| {
        item.starts_with(char::is_uppercase)
            && (item.to_lowercase().contains(&module.replace('_', ""))
                || module.ends_with("bounded"))
    };
    let kept = (0..parts.len()).filter(|&index| {
        index == 0 || !parts.get(index + 1).is_some_and(|item| is_private(parts[index], item))
    });
    kept.map(|index| parts[index]).collect::<Vec<_>>().join("::")
}

/// `<Type<T> as Trait>::method` becomes `Type::method`.
fn without_generics(symbol: &str) -> String {
    let (mut path, mut depth) = (String::new(), 0);
    for character in symbol.strip_prefix('<').unwrap_or(symbol).replace("->", "").chars() {
        match character {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            '>' => path.truncate(path.find(" as ").unwrap_or(path.len())),
            _ if depth == 0 => path.push(character),
            _ => {}
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_of_rusts_ways_to_mangle_give_the_same_name() {
        let (recv, sleep) = ("tokio::sync::mpsc::Receiver::recv", "tokio::time::Sleep");
        for (symbol, name, body) in [
            ("tokio::sync::mpsc::bounded::Receiver<T>::recv::{{closure}}", recv, true),
            ("<tokio::sync::mpsc::bounded::Receiver<fn() -> u8>>::recv::{closure#0}", recv, true),
            ("<tokio::time::sleep::Sleep as core::future::future::Future>::poll", sleep, false),
            ("tokio::process::Child::wait::{{closure}}", "tokio::process::Child::wait", true),
            ("async_std::task::sleep::sleep::{{closure}}", "async_std::task::sleep::sleep", true),
            ("app::run::<app::main::{closure#0}>", "app::run", false),
        ] {
            assert_eq!((&*short(&plain(symbol)), is_body(symbol)), (name, body));
        }
    }
}
