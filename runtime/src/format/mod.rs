//! The formats that the strict reading asserts.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    DateTime,
    Date,
    Time,
    Duration,
    Email,
    Hostname,
    Ipv4,
    Ipv6,
    Uri,
    UriReference,
    Uuid,
}

impl Format {
    pub fn from_name(_name: &str) -> Option<Self> {
        unimplemented!()
    }
    pub fn name(self) -> &'static str {
        unimplemented!()
    }
    /// A valid value, to show in messages.
    pub fn example(self) -> &'static str {
        unimplemented!()
    }
    pub fn matches(self, _text: &str) -> bool {
        unimplemented!()
    }
}
