//! Keeps credentials out of errors. Providers and proxies quote them, whole or in part.

use super::Model;

/// So many characters of a secret in a row give some of it away, and are unlikely by chance.
const TELLING: usize = 12;
/// Anything shorter is a placeholder, and hiding it would spoil the text.
const SHORTEST: usize = 4;

#[derive(Clone)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(model: &Model) -> Self {
        let (address, query) = model.base_url.split_once('?').unwrap_or((&model.base_url, ""));
        let headers = model.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let named = headers.chain(query.split('&').filter_map(|pair| pair.split_once('=')));
        let password = address.split_once('@').and_then(|(user, _)| user.rsplit([':', '/']).next());
        let secrets = named.filter(|(name, _)| is_credential(name)).map(|(_, value)| value);
        let secrets = secrets.chain(password).chain([model.key.as_str()]);
        Self(secrets.filter(|secret| secret.len() >= SHORTEST).map(Into::into).collect())
    }

    pub fn hide_in(&self, text: &mut String) {
        let mut is_hidden = vec![false; text.len()];
        for secret in &self.0 {
            let length = secret.len().min(TELLING);
            for start in 0..text.len() {
                if text.get(start..start + length).is_some_and(|part| secret.contains(part)) {
                    is_hidden[start..start + length].fill(true);
                }
            }
        }
        let mut shown = String::with_capacity(text.len());
        for (at, character) in text.char_indices() {
            match is_hidden[at] {
                false => shown.push(character),
                true if at > 0 && is_hidden[at - 1] => {}
                true => shown.push_str("[hidden]"),
            }
        }
        *text = shown;
    }
}

/// Whether a header or a query parameter of this name holds a credential.
pub(super) fn is_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["key", "auth", "token", "secret", "sig", "cookie"].iter().any(|word| name.contains(word))
}
