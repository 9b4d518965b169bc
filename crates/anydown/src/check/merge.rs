//! Joins notes that are near each other into findings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use super::{Finding, Note, fix};
use crate::scene::Fault;

/// Notes of a kind have one reach. Those in the same or touching cubes of that size are joined.
pub(super) fn findings(notes: Vec<Note>) -> Vec<Finding> {
    let (mut cubes, mut groups) = (BTreeMap::<(Fault, [i32; 3]), Vec<Note>>::new(), Vec::new());
    for note in notes {
        match note.reach > 0.0 {
            true => cubes
                .entry((
                    note.kind,
                    (note.position / note.reach).floor().as_ivec3().into(),
                ))
                .or_default()
                .push(note),
            false => groups.push(vec![note]),
        }
    }
    while let Some(((kind, first), mut group)) = cubes.pop_first() {
        let mut pending = vec![IVec3::from(first)];
        while let Some(cube) = pending.pop() {
            for next in (0..27)
                .map(|way| cube.saturating_add(IVec3::new(way % 3, way / 3 % 3, way / 9) - 1))
            {
                if let Some(notes) = cubes.remove(&(kind, next.into())) {
                    group.extend(notes);
                    pending.push(next);
                }
            }
        }
        groups.push(group);
    }
    let mut findings = Vec::from_iter(groups.iter().filter_map(|group| finding(group)));
    findings.sort_by_key(|finding| (finding.kind, Reverse(finding.points)));
    findings
}

/// At the worst of `group`, or of those that are about as bad, the one nearest its middle.
fn finding(group: &[Note]) -> Option<Finding> {
    let middle = group.iter().map(|note| note.position).sum::<Vec3>() / group.len() as f32;
    let worst = group.iter().map(|note| note.severity).fold(0.0, f32::max);
    let off_middle = |note: &Note| note.position.distance(middle);
    let Note {
        kind,
        position,
        message,
        ..
    } = group
        .iter()
        .filter(|note| note.severity >= worst * 0.95)
        .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
    let radius = group
        .iter()
        .map(|note| note.position.distance(*position))
        .fold(0.0, f32::max);
    Some(Finding {
        kind: *kind,
        message: message.clone(),
        position: *position,
        radius,
        points: group.len() as u32,
        fix: fix(*kind),
    })
}
