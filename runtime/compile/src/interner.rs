//! Numbers the distinct values that it is given.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Index;
use std::rc::Rc;

pub struct Interner<T> {
    values: Vec<Rc<T>>,
    indices: HashMap<Rc<T>, usize>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), indices: HashMap::new() }
    }
}

impl<T: Hash + Eq> Interner<T> {
    pub fn add(&mut self, value: T) -> usize {
        *self.indices.entry(Rc::new(value)).or_insert_with_key(|value| {
            self.values.push(Rc::clone(value));
            self.values.len() - 1
        })
    }

    pub fn values(&self) -> &[Rc<T>] {
        &self.values
    }
}

impl<T> Index<usize> for Interner<T> {
    type Output = Rc<T>;

    fn index(&self, index: usize) -> &Rc<T> {
        &self.values[index]
    }
}
