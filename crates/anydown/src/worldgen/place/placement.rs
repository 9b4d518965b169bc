//! Which places there are, and where each goes.

use glam::Vec3;
use rayon::prelude::*;

use super::kind::Site;
use super::rooms::STILTS;
use super::{Design, HOLD, Kind, Place};
use crate::invalid::Invalid;
use crate::space::Pose;
use crate::worldgen::claims::Claim;
use crate::worldgen::dice::{Dice, ease};
use crate::worldgen::rules::Rules;
use crate::worldgen::works::Works;

/// Sites that are tried for one place. The space that is asked for round it shrinks to none as they go.
const TRIES: u32 = 2000;

/// Ground that is made flat for something to stand on.
#[derive(Clone, Copy, Debug)]
pub(in crate::worldgen) struct Pad {
    /// On the ground, with Y up.
    pub(in crate::worldgen) pose: Pose,
    /// Metres that are flat, and metres beyond over which the land comes back.
    pub(in crate::worldgen) radius: f32,
    pub(in crate::worldgen) blend: f32,
}

impl Pad {
    /// How much it counts against the land's one, at this many metres from its axis.
    pub(in crate::worldgen) fn weight(&self, distance: f32) -> f32 {
        let part = ease(self.radius + self.blend, self.radius, distance);
        part / (1.0 - part + 1e-6)
    }
}

/// Where places can go.
pub(in crate::worldgen) trait Country {
    /// Metres beyond a place that must be flat, for the ground's triangles under it to be.
    const MARGIN: f32;

    /// Square kilometres of ground.
    fn area(&self) -> f32;

    /// A point of the ground with this many metres of it all round, and up there.
    fn on_ground(&self, room: f32, dice: &mut Dice) -> Option<(Vec3, Vec3)>;

    /// A point in the air that is well clear of the ground, for something of this radius.
    /// As `need` goes from 0 to 1, less clear will do.
    fn aloft(&self, radius: f32, need: f32, dice: &mut Dice) -> Option<Vec3>;

    /// Whether the key objective may be here.
    fn is_far_from_entry(&self, point: Vec3) -> bool;

    fn flatten(&mut self, pad: Pad);
}

/// Each place's kind and whether it floats, the key place first.
fn choose<'a>(rules: &'a Rules, area: f32, dice: &mut Dice) -> Vec<(&'a Kind, bool)> {
    let keys = Vec::from_iter(rules.kinds.iter().filter(|kind| kind.key));
    let key = dice.pick(&keys);
    let owed = |kind: &'a Kind| {
        std::iter::repeat_n(
            kind,
            usize::from(kind.least).saturating_sub(std::ptr::eq(kind, key).into()),
        )
    };
    let mut kinds = Vec::from_iter([key].into_iter().chain(rules.kinds.iter().flat_map(owed)));
    let count = ((area * rules.density).round() as usize).max(kinds.len());
    let afloat = (count as f32 * rules.aloft).ceil() as usize;
    while kinds.len() < count {
        let may_float = kinds
            .iter()
            .filter(|kind| kind.site != Site::Ground)
            .count();
        let must_float = afloat.saturating_sub(may_float) >= count - kinds.len();
        let weights = rules.kinds.iter().map(|kind| {
            if must_float && kind.site == Site::Ground {
                0.0
            } else {
                kind.weight
            }
        });
        let Some(index) = dice.weighted(weights) else {
            break;
        };
        kinds.push(&rules.kinds[index]);
    }
    let mut either =
        Vec::from_iter((0..kinds.len()).filter(|&index| kinds[index].site == Site::Either));
    dice.shuffle(&mut either);
    either.truncate(
        afloat.saturating_sub(kinds.iter().filter(|kind| kind.site == Site::Aloft).count()),
    );
    kinds
        .iter()
        .enumerate()
        .map(|(index, &kind)| (kind, kind.site == Site::Aloft || either.contains(&index)))
        .collect()
}

/// Designs every place, finds each a site, and builds it there.
pub(in crate::worldgen) fn settle(
    works: &mut Works<'_>,
    country: &mut impl Country,
) -> Result<Vec<Place>, Invalid> {
    let mut dice = works.dice.fork("siting", 0);
    let (chosen, colors) = (
        choose(works.rules, country.area(), &mut dice),
        &works.theme.colors,
    );
    let mut designs: Vec<(&Kind, Design)> = (chosen.into_par_iter().enumerate())
        .map(|(index, (kind, is_aloft))| {
            (
                kind,
                Design::new(kind, colors, is_aloft, dice.fork("design", index)),
            )
        })
        .collect();
    designs[0].1.place.is_key = true;
    designs[1..].sort_by(|a, b| b.1.thing.radius.total_cmp(&a.1.thing.radius));
    let build = |(kind, mut design): (&Kind, Design)| {
        let mut pose = find_site(&design, works, country, &mut dice);
        if pose.is_none() && kind.site == Site::Either {
            let other = Design::new(kind, &works.theme.colors, !design.place.is_aloft, dice);
            design = Design {
                place: Place {
                    is_key: design.place.is_key,
                    ..other.place
                },
                ..other
            };
            pose = find_site(&design, works, country, &mut dice);
        }
        let cause = format!("there is no room for a `{}`", kind.kind);
        let pose = pose.ok_or_else(|| {
            Invalid::new(
                "place",
                cause,
                "use a larger radius, or fewer or smaller places",
            )
        })?;
        Ok(design.build(kind, pose, works))
    };
    designs.into_iter().map(build).collect()
}

fn find_site(
    design: &Design,
    works: &mut Works<'_>,
    country: &mut impl Country,
    dice: &mut Dice,
) -> Option<Pose> {
    (0..TRIES).find_map(|attempt| {
        let spacing =
            works.rules.spacing * ease(TRIES as f32 * 0.7, TRIES as f32 * 0.2, attempt as f32);
        try_site(
            design,
            (
                spacing,
                ease(TRIES as f32 * 0.8, TRIES as f32 * 0.9, attempt as f32),
            ),
            works,
            country,
            dice,
        )
    })
}

fn try_site<C: Country>(
    design: &Design,
    (spacing, need): (f32, f32),
    works: &mut Works<'_>,
    country: &mut C,
    dice: &mut Dice,
) -> Option<Pose> {
    let (thing, place) = (&design.thing, &design.place);
    let (pose, claim, pad) = if place.is_aloft {
        let middle = Vec3::Y * thing.height * 0.5;
        let radius = (thing.radius - middle.y).max(glam::Vec2::new(thing.girth, middle.y).length())
            + HOLD[0]
            + HOLD[1];
        let (center, rotation) = (country.aloft(radius, need, dice)?, dice.rotation());
        let depth = thing
            .body()
            .map_or(0.0, |body| -body.bounds().min.y)
            .max(0.0);
        let pose = Pose {
            position: center - rotation * middle,
            rotation,
        };
        (
            pose,
            Claim::new(center, center - rotation * Vec3::Y * depth, radius),
            None,
        )
    } else {
        let radius = thing.girth + C::MARGIN;
        let (ground, up) = country.on_ground(radius, dice)?;
        let pose = Pose {
            position: ground + up * STILTS,
            rotation: dice.upright(up),
        };
        let pad = Pad {
            pose: Pose {
                position: ground,
                ..pose
            },
            radius,
            blend: 45.0,
        };
        (
            pose,
            Claim::new(ground, pose.position + up * thing.height, radius),
            Some(pad),
        )
    };
    let fits = works.claims.is_free(&claim.wider(spacing))
        && (!place.is_key || country.is_far_from_entry(pose.position));
    fits.then(|| {
        works.claims.add(claim);
        pad.into_iter().for_each(|pad| country.flatten(pad));
        pose
    })
}
