//! Types that cannot hold a bad value.
