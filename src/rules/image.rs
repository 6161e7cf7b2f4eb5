//! Container image references, taken apart without rewriting them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    /// The registry, if any, and the path.
    pub repository: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn split(reference: &'a str) -> Self {
        let (name, digest) = match reference.split_once('@') {
            Some((name, digest)) => (name, Some(digest)),
            None => (reference, None),
        };
        match name.rsplit_once(':') {
            // A colon before the last slash belongs to the registry's port.
            Some((repository, tag)) if !tag.contains('/') => Self { repository, tag: Some(tag), digest },
            _ => Self { repository: name, tag: None, digest },
        }
    }

    /// Whether Kubernetes reads this as the tag `latest`. A placeholder such as `IMAGE` is no
    /// reference at all, so it has no tag.
    pub fn is_latest(self) -> bool {
        let path = match self.repository.split_once('/') {
            Some((_registry, path)) => path,
            None => self.repository,
        };
        let is_reference = path.starts_with(|c: char| c.is_ascii_alphanumeric())
            && path.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_' | '-' | '/'))
            && self.repository.chars().all(|c| c.is_ascii_alphanumeric() || "._-/:[]".contains(c));
        is_reference && self.tag.map_or(self.digest.is_none(), |tag| tag == "latest")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_ports_tags_and_digests() {
        for (reference, repository, tag, digest, latest) in [
            ("web", "web", None, None, true),
            ("shop/web:1.4", "shop/web", Some("1.4"), None, false),
            ("shop/web:latest", "shop/web", Some("latest"), None, true),
            ("localhost:5000/web", "localhost:5000/web", None, None, true),
            ("[::1]:5000/web:v2", "[::1]:5000/web", Some("v2"), None, false),
            ("web@sha256:ab", "web", None, Some("sha256:ab"), false),
            ("web:latest@sha256:ab", "web", Some("latest"), Some("sha256:ab"), true),
            ("IMAGE", "IMAGE", None, None, false),
            ("${REGISTRY}/web", "${REGISTRY}/web", None, None, false),
            ("", "", None, None, false),
        ] {
            let image = Image::split(reference);
            assert_eq!(image, Image { repository, tag, digest });
            assert_eq!(image.is_latest(), latest, "{reference}");
        }
    }
}
