//! Where a bridge meets the shell: a plaza, a round lip, and a tube.
//!
//! Gravity turns with the ground all the way, so a bridge is entered by walking over the lip and is
//! crossed on any of its walls. A sphere has the whole of each bridge to collide with, but shows
//! only its own half.

use glam::Vec3;

use super::land::Land;
use super::{Setting, half_step};
use crate::field::Bounds;
use crate::scene::{Color, Spawn};
use crate::shape::Shape;
use crate::space::turn::across;
use crate::space::{Pose, quat};
use crate::worldgen::claims::Claim;
use crate::worldgen::dice::round;
use crate::worldgen::model::{Coat, Model, rim};
use crate::worldgen::place::{Country, Pad};
use crate::worldgen::theme::Colors;
use crate::worldgen::works::{Sketch, Works};

pub(super) const SIDES: usize = 16;
/// The radius of a tube, and that of the curve from the plaza into it, in metres.
pub(super) const TUBE: f32 = 7.0;
const LIP: f32 = 8.0;
/// Metres of flat ground round a portal's axis.
const PLAZA: f32 = 40.0;
/// Metres down the exit at which its gate is.
const GATE: f32 = LIP + 3.0;

/// A door that slides across a bridge. It begins open.
///
/// To lock it, give its solid the pose [`Self::shut`] with `Level::place_solid`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// The index of its solid in the scene.
    pub solid: usize,
    /// Its pose when it is out of the way.
    pub open: Pose,
    /// Its pose when nothing can pass.
    pub shut: Pose,
}

pub(super) struct Portal {
    /// The unit vector from the centre.
    pub(super) way: Vec3,
    /// In the middle of the plaza, with Y toward the centre.
    pub(super) pose: Pose,
    /// Metres from the plaza to the middle of the bridge.
    pub(super) half: f32,
    pub(super) is_dead_end: bool,
    is_exit: bool,
}

impl Portal {
    pub(super) fn new(setting: &Setting<'_>, is_exit: bool) -> Self {
        let way = setting.ways[usize::from(is_exit)];
        // Both ends of a bridge start from the way that it is crossed, so that their facets line up.
        let rotation = match is_exit {
            true => quat::product(
                quat::from_arc(Vec3::Y, way),
                quat::about_axis(0, std::f32::consts::PI),
            ),
            false => quat::from_arc(Vec3::Y, -way),
        };
        let pose = Pose {
            position: way * setting.radius,
            rotation: quat::normalize(rotation),
        };
        let half = half_step(setting.radius) - setting.radius;
        Self {
            way,
            pose,
            half,
            is_dead_end: setting.dead_ends[usize::from(is_exit)],
            is_exit,
        }
    }

    /// Green for the way out, and blue for the way in.
    pub(super) fn lamp(&self) -> Coat {
        Coat::from(Color::hex(if self.is_exit { 0x4dff9a } else { 0x58b8ff })).shining(4.0)
    }

    fn below(&self, metres: f32) -> Pose {
        self.pose.then(&Pose::at(Vec3::NEG_Y * metres))
    }

    /// Flattens the plaza, and keeps the air over it clear.
    pub(super) fn reserve(&self, works: &mut Works<'_>, land: &mut Land<'_>) {
        land.flatten(Pad {
            pose: self.pose,
            radius: PLAZA,
            blend: 30.0 + land.height() * 2.5,
        });
        works.claims.add(Claim::new(
            self.pose.position,
            self.pose.position * 0.78,
            PLAZA,
        ));
    }

    /// A corner of the edge between the plaza and the lip.
    pub(super) fn rim(&self, side: usize) -> Vec3 {
        self.pose.to_world(rim(side, SIDES, [TUBE + LIP, 0.0]))
    }

    pub(super) fn funnel(&self, body: &mut Model, colors: &Colors) {
        let curve = (1..6)
            .map(|step| round(step as f32 / 24.0) * LIP)
            .map(|at| [TUBE + LIP - at.y, at.x - LIP]);
        let profile = Vec::from_iter(
            [[TUBE + LIP, 0.0]]
                .into_iter()
                .chain(curve)
                .chain([[TUBE, -LIP]]),
        );
        let coat = |band: usize, side: usize| match band {
            1 | 4 if side % 4 != 1 => self.lamp().shining(1.5),
            _ => Coat::from(colors.wall).shade(0.6),
        };
        body.lathe(self.pose, SIDES, &profile, coat);
    }

    pub(super) fn build(&self, works: &mut Works<'_>) {
        let (colors, end) = (works.theme.colors, self.half * 2.0 - LIP);
        let mut pylons = Sketch::default();
        for side in 0..6 {
            let at = |radius: f32, height: f32| rim(side, 6, [radius, height]);
            pylons.body.beam(
                [at(31.0, -2.0), at(35.0, 20.0)],
                [2.4, 1.5],
                4,
                colors.frame.into(),
            );
            pylons.body.beam(
                [at(35.0, 19.5), at(27.0, 44.0)],
                [1.5, 0.5],
                4,
                colors.wall.into(),
            );
            pylons
                .trim
                .beam([at(27.3, 43.0), at(24.0, 53.0)], [1.2, 0.0], 4, self.lamp());
        }
        pylons
            .trim
            .ring(Pose::at(Vec3::Y * 36.0), [28.0, 0.8], [36, 4], |_, _| {
                self.lamp()
            });
        works.stand(&pylons.built("portal"), self.pose);

        let mut tube = Sketch::default();
        let stops = (0..=16).map(|step| [TUBE, -LIP - (end - LIP) * step as f32 / 16.0]);
        tube.body
            .lathe(Pose::IDENTITY, SIDES, &Vec::from_iter(stops), |_, _| {
                colors.wall.into()
            });
        let tube = works.stand(&tube.built("bridge"), self.pose);
        works.scene.solids[tube].visible = false;
        if self.is_dead_end {
            works.stand(&self.disc(&colors).built("bulkhead"), self.below(self.half));
        }

        let length = end - LIP;
        let within = |radius: f32, height: f32, y: f32| {
            Bounds::new(
                Shape::Cylinder {
                    radius,
                    height,
                    rounding: 0.0,
                },
                Pose::at(Vec3::Y * y),
                0.0,
            )
        };
        let lip = works.source("lip", Shape::torus(TUBE + LIP, LIP), [3.5, TUBE + 1.0]);
        works.pull(
            lip.placed(self.below(LIP))
                .bounds(within(TUBE + LIP, LIP * 3.0, LIP * 1.5)),
        );
        let bore = Shape::Cylinder {
            radius: TUBE,
            height: length + TUBE * 4.0,
            rounding: 0.0,
        };
        let tube = works.source("bridge", bore, [TUBE, TUBE + 1.0]).inside();
        works.pull(
            tube.placed(self.below(self.half))
                .bounds(within(TUBE + 1.0, length, 0.0)),
        );
        works.mark(if self.is_exit { "exit" } else { "entry" }, "", self.pose);
    }

    fn disc(&self, colors: &Colors) -> Sketch {
        let mut disc = Sketch::default();
        let face = [0.0, 1.6, 2.0, 5.2, 5.6, TUBE + 0.6];
        let profile = face
            .iter()
            .map(|&radius| [radius, -0.4])
            .chain(face.iter().rev().map(|&radius| [radius, 0.4]));
        let warning = Coat::from(Color::hex(0xff5a3c)).shining(2.5);
        disc.body.lathe(
            Pose::IDENTITY,
            SIDES,
            &Vec::from_iter(profile),
            |band, side| match band {
                1 | 3 | 7 | 9 => warning,
                _ => Coat::from(colors.frame).shade(if side % 2 == 0 { 1.0 } else { 1.5 }),
            },
        );
        disc
    }

    pub(super) fn gate(&self, works: &mut Works<'_>) -> Gate {
        let shut = self.below(GATE);
        let open = shut.then(&Pose::at(Vec3::X * (TUBE * 2.0 + 1.0)));
        Gate {
            solid: works.stand(&self.disc(&works.theme.colors).built("gate"), open),
            open,
            shut,
        }
    }

    /// On the plaza, with its back to the portal and its face to `sight`.
    pub(super) fn spawn(&self, sight: Vec3) -> Spawn {
        let toward = self.pose.rotation.conjugate() * across(sight, self.way);
        // Between two pylons.
        let gaps = (0..6)
            .map(|gap| round(gap as f32 / 6.0))
            .map(|flat| Vec3::new(flat.x, 0.0, flat.y));
        let out = gaps
            .max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward)))
            .unwrap_or(Vec3::X);
        Spawn::new(
            self.pose.to_world(out * 33.0 + Vec3::Y * 0.05),
            self.pose.rotation * out,
        )
    }
}
