//! Questions about how types lead to one another, each answered in linear time.

use std::collections::HashSet;

use toolcast_core::slim::Collect;

use super::types::{Named, Type, TypeId};

/// `roots` and all the types that they use.
pub(crate) fn reach(types: &[Named], roots: &[TypeId]) -> Vec<TypeId> {
    toolcast_core::schema::reach(roots, &|id| types[id].uses())
}

/// As [`reach`], without looking into the guards of users' own types.
pub(super) fn held(types: &[Named], roots: &[TypeId]) -> Vec<TypeId> {
    toolcast_core::schema::reach(roots, &|id| {
        let parts = types[id].members().into_iter().flat_map(Type::parts);
        parts.filter_map(|it| if let Type::Named(id) = it { Some(*id) } else { None }).collect_vec()
    })
}

/// The types that are a target or use one, in any number of steps.
pub(super) fn leading_to(types: &[Named], is_target: fn(&Named) -> bool) -> HashSet<TypeId> {
    let users = reversed(&types.iter().map(Named::uses).collect_vec());
    let targets = (0..types.len()).filter(|&id| is_target(&types[id])).collect_vec();
    toolcast_core::schema::reach(&targets, &|id| users[id].clone()).into_iter().collect_set()
}

/// Every type, after those that it links to unless they link back.
pub(super) fn innermost_first(links: &[Vec<TypeId>]) -> Vec<TypeId> {
    fn visit(id: TypeId, links: &[Vec<TypeId>], seen: &mut [bool], order: &mut Vec<TypeId>) {
        if !std::mem::replace(&mut seen[id], true) {
            links[id].iter().for_each(|&next| visit(next, links, seen, order));
            order.push(id);
        }
    }
    let (mut seen, mut order) = (vec![false; links.len()], Vec::new());
    (0..links.len()).for_each(|id| visit(id, links, &mut seen, &mut order));
    order
}

/// A number for each type, which two share if each leads to the other.
pub(super) fn cycles(links: &[Vec<TypeId>]) -> Vec<Option<TypeId>> {
    let (users, mut cycle) = (reversed(links), vec![None; links.len()]);
    for first in innermost_first(links).into_iter().rev() {
        let mut pending = vec![first];
        while let Some(id) = pending.pop() {
            if cycle[id].is_none() {
                cycle[id] = Some(first);
                pending.extend(&users[id]);
            }
        }
    }
    cycle
}

fn reversed(links: &[Vec<TypeId>]) -> Vec<Vec<TypeId>> {
    let mut users = vec![Vec::new(); links.len()];
    for (user, used) in links.iter().enumerate() {
        used.iter().for_each(|&id| users[id].push(user));
    }
    users
}
