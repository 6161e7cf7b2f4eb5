//! What SOPS leaves readable. It can be told to encrypt only some values.

use super::tree::{Content, Tree};

pub fn is_encrypted(tree: &Tree<'_>) -> bool {
    tree.get("sops").is_some_and(|sops| ["mac", "version"].iter().any(|key| sops.get(key).is_some()))
}

/// Makes every encrypted value null, which reads as a field that is not set.
pub fn drop_ciphertext(tree: &mut Tree<'_>) {
    match &mut tree.content {
        Content::Text(text) if text.starts_with("ENC[") => tree.content = Content::Null,
        Content::List(items) => items.iter_mut().for_each(drop_ciphertext),
        Content::Mapping(members) => members.values_mut().for_each(|member| drop_ciphertext(&mut member.value)),
        _ => {}
    }
}
