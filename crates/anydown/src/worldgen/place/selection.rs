//! Chooses which places a world has.
//!
//! 1. One of the kinds that can hold the key objective is drawn.
//! 2. Every kind gets its minimum count.
//! 3. More are drawn by weight until the density is reached. Kinds that cannot float are left out once
//!    all the remaining places must float.
//! 4. Of the places that can either stand or float, as many float as the rules still ask for.

use super::kind::{PlaceKind, Site};
use crate::worldgen::rng::Rng;
use crate::worldgen::rules::Rules;

/// A place that a world is to have.
pub(super) struct Selection<'a> {
    pub(super) kind: &'a PlaceKind,
    pub(super) is_aloft: bool,
}

/// Chooses the places for `area_km2` of ground. The first is to hold the key objective.
pub(super) fn select<'a>(rules: &'a Rules, area_km2: f32, rng: &mut Rng) -> Vec<Selection<'a>> {
    let key_kinds: Vec<_> = rules.place_kinds.iter().filter(|kind| kind.key).collect();
    let key_kind = rng.choose(&key_kinds);
    let mut kinds = vec![key_kind];
    for kind in &rules.place_kinds {
        let already_chosen = usize::from(std::ptr::eq(kind, key_kind));
        let missing = usize::from(kind.min_count).saturating_sub(already_chosen);
        kinds.extend(std::iter::repeat_n(kind, missing));
    }

    let count = ((area_km2 * rules.density).round() as usize).max(kinds.len());
    let aloft_count = (count as f32 * rules.aloft_fraction).ceil() as usize;
    while kinds.len() < count {
        let able_to_float = kinds
            .iter()
            .filter(|kind| kind.site != Site::Ground)
            .count();
        let must_float = aloft_count.saturating_sub(able_to_float) >= count - kinds.len();
        let weights = rules.place_kinds.iter().map(|kind| match kind.site {
            Site::Ground if must_float => 0.0,
            _ => kind.weight,
        });
        let Some(index) = rng.weighted_index(weights) else {
            break;
        };
        kinds.push(&rules.place_kinds[index]);
    }

    let always_aloft = kinds.iter().filter(|kind| kind.site == Site::Aloft).count();
    let mut also_aloft: Vec<_> = (0..kinds.len())
        .filter(|&index| kinds[index].site == Site::Either)
        .collect();
    rng.shuffle(&mut also_aloft);
    also_aloft.truncate(aloft_count.saturating_sub(always_aloft));
    kinds
        .into_iter()
        .enumerate()
        .map(|(index, kind)| Selection {
            kind,
            is_aloft: kind.site == Site::Aloft || also_aloft.contains(&index),
        })
        .collect()
}
