//! The byte reader under generated decoders.

pub struct Reader<'a>(pub &'a str);

/// The decoder stopped; the reader knows whether a limit did it.
#[derive(Debug)]
pub struct Stop;

pub type Decoded<T> = Result<T, Stop>;

pub trait Decode: Sized {
    fn decode(reader: &mut Reader<'_>) -> Decoded<Self>;
}
