//! The types that one call can have many values of.

use toolcast_core::slim::Collect;

use super::links::reach;
use super::types::{Shapes, Type, TypeId};

impl Shapes {
    /// Those that lie inside a list or a map.
    pub fn repeated(&self) -> Vec<TypeId> {
        let mut items = Vec::new();
        for &id in &self.order {
            for part in self.types[id].members().into_iter().flat_map(Type::parts).collect_vec() {
                if let Type::List(item, _) | Type::Map(item) = part {
                    items.append(&mut item.named());
                }
            }
        }
        reach(&self.types, &items)
    }
}
