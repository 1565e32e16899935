//! The images that a provider takes in a result. One that it refuses would fail every later request.

use imagesize::ImageType;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Images {
    pub media_types: &'static [&'static str],
    /// Before base64.
    pub max_bytes: usize,
    pub max_side: usize,
    /// Whether a result that is an error may hold one.
    pub in_errors: bool,
}

impl Images {
    pub const NONE: Self = Self { media_types: &[], ..Self::COMMON };
    pub const COMMON: Self = Self {
        media_types: &["image/png", "image/jpeg", "image/gif", "image/webp"],
        max_bytes: usize::MAX,
        max_side: usize::MAX,
        in_errors: true,
    };
    pub const NO_GIF: Self =
        Self { media_types: &["image/png", "image/jpeg", "image/webp"], ..Self::COMMON };

    /// The media type to send `bytes` as, if they can be sent. They decide, and not their `label`.
    pub fn media_type_of<'l>(self, label: &'l str, bytes: &[u8]) -> Option<&'l str> {
        let mut header = [0; 12];
        header.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        let media_type = match imagesize::image_type(&header) {
            Ok(ImageType::Png) => "image/png",
            Ok(ImageType::Jpeg) => "image/jpeg",
            Ok(ImageType::Gif) => "image/gif",
            Ok(ImageType::Webp) => "image/webp",
            // Less than a header says nothing against the label.
            _ if (1..header.len()).contains(&bytes.len()) => label,
            _ => return None,
        };
        let is_too_wide =
            || imagesize::blob_size(bytes).is_ok_and(|it| it.width.max(it.height) > self.max_side);
        let fits = self.media_types.contains(&media_type) && bytes.len() <= self.max_bytes;
        (fits && !is_too_wide()).then_some(media_type)
    }
}
