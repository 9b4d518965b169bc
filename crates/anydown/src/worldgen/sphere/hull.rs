//! What is seen of a sphere from space, and of a bridge from within.

use glam::Vec3;

use super::Setting;
use super::portal::{Portal, SIDES, TUBE};
use crate::scene::{Pattern, Scene};
use crate::space::Pose;
use crate::worldgen::model::{Coat, Model, globe, pointing, rim};
use crate::worldgen::theme::Colors;
use crate::worldgen::works::Sketch;

/// Metres from the lowest ground to the outer plates.
pub(super) const HULL: f32 = 26.0;
/// Plates along the edge of the cube that the hull is rounded from.
const PLATES: usize = 18;
/// Metres between a bridge's ribs.
const BAY: f32 = 8.0;

pub(in crate::worldgen) fn hull(setting: &Setting<'_>) -> Scene {
    let (mut works, portals, colors) = (setting.works(), setting.portals(), &setting.theme.colors);
    let (radius, dice) = (setting.radius + HULL, setting.dice.fork("hull", 0));
    let axis = setting.ways[0]
        .cross(setting.ways[1])
        .normalize_or(setting.ways[0].any_orthonormal_vector());
    let (mut plates, (ways, quads)) = (Model::default(), globe(PLATES));
    for (index, quad) in (0..).zip(quads) {
        let corners = quad.map(|corner| ways[corner as usize]);
        let (way, luck) = (
            corners.iter().sum::<Vec3>().normalize(),
            dice.at([index, 0, 0]),
        );
        if portals.iter().any(|portal| way.distance(portal.way) < 0.09) {
            continue;
        }
        let noise = dice.noise(way * 3.0);
        let plate = Coat::from(colors.wall).toward(colors.frame.into(), noise * noise + 0.15);
        let corners = corners.map(|corner| corner * radius);
        plates.face(&corners, plate.shade(0.6 + 0.4 * luck));
        // Daylight from within shows through two belts of windows.
        if (0.22..0.46).contains(&way.dot(axis).abs()) && luck > 0.2 {
            let glass = corners.map(|corner| corner.lerp(way * radius, 0.3) + way * 1.5);
            plates.face(&glass, Coat::from(colors.haze).shining(2.2));
        }
    }
    let equator = pointing(Vec3::ZERO, axis);
    for height in [-0.72_f32, -0.52, 0.52, 0.72] {
        let (pose, major) = (
            equator.then(&Pose::at(Vec3::Y * height * radius)),
            radius * (1.0 - height * height).sqrt(),
        );
        plates.ring(pose, [major + 4.0, 16.0], [64, 4], |band, side| {
            if band == 3 && side % 2 == 0 {
                colors.lamp()
            } else {
                colors.frame.into()
            }
        });
    }
    for side in [1.0, -1.0] {
        let mast = [
            [0.2, 0.97],
            [0.16, 1.02],
            [0.05, 1.03],
            [0.03, 1.08],
            [0.07, 1.085],
            [0.0, 1.1],
        ];
        let coat = |band: usize, _| {
            if band == 3 {
                colors.lamp()
            } else {
                colors.wall.into()
            }
        };
        plates.lathe(
            pointing(Vec3::ZERO, axis * side),
            12,
            &mast.map(|at| at.map(|part| part * radius)),
            coat,
        );
    }
    for portal in &portals {
        // The collar covers the plates that were left out.
        let (wide, sunk) = (radius * 0.19, radius * (1.0 - 0.978) - HULL);
        let collar = [
            [TUBE + 0.5, -HULL - 14.0],
            [15.0, -HULL - 14.0],
            [22.0, -HULL - 6.0],
            [wide * 0.8, -HULL + 1.0],
            [wide, sunk],
        ];
        plates.lathe(portal.pose, SIDES, &collar, |band, _| {
            if band == 1 {
                portal.lamp()
            } else {
                colors.frame.into()
            }
        });
        works.stand(
            &Sketch {
                body: bridge(portal, colors),
                ..Sketch::default()
            }
            .built("bridge walls"),
            portal.pose,
        );
    }
    works.stand(
        &Sketch {
            body: plates,
            ..Sketch::default()
        }
        .finish("hull", Pattern::Tiles, 11.0),
        Pose::IDENTITY,
    );
    works
        .scene
        .solids
        .iter_mut()
        .for_each(|solid| solid.collides = false);
    works.scene
}

/// Four decks run the length of it, with glass between them.
fn bridge(portal: &Portal, colors: &Colors) -> Model {
    let (mut model, bays) = (Model::default(), (portal.half / BAY).round() as usize);
    let depth = |bay: usize| -BAY - (portal.half - BAY) * bay as f32 / bays as f32;
    for bay in 0..bays {
        let (top, bottom) = (depth(bay), depth(bay + 1));
        for side in 0..SIDES {
            let corners = [
                (side, top),
                (side + 1, top),
                (side + 1, bottom),
                (side, bottom),
            ];
            let corners = corners.map(|(side, y)| rim(side, SIDES, [TUBE, y]));
            match side % 4 {
                3 => model.face(&corners, Coat::from(colors.wall).shade(0.7)),
                _ if top > -HULL - 16.0 => model.face(&corners, colors.frame.into()),
                _ => {}
            }
        }
        let rib = [
            [TUBE + 0.9, bottom + 0.5],
            [TUBE - 0.03, bottom + 0.5],
            [TUBE - 0.03, bottom + 0.25],
            [TUBE - 0.03, bottom],
            [TUBE + 0.9, bottom],
            [TUBE + 0.9, bottom + 0.5],
        ];
        model.lathe(Pose::IDENTITY, SIDES, &rib, |band, _| {
            if band == 1 {
                portal.lamp().shining(2.0)
            } else {
                colors.frame.into()
            }
        });
    }
    if portal.is_dead_end {
        let dock = [
            [0.0, -30.0],
            [9.0, -26.0],
            [13.0, -14.0],
            [13.0, -11.0],
            [13.0, -0.6],
            [0.0, -0.6],
        ];
        let coat = |band: usize, _| {
            if band == 2 {
                portal.lamp()
            } else {
                colors.wall.into()
            }
        };
        model.lathe(Pose::at(Vec3::NEG_Y * portal.half), 8, &dock, coat);
    }
    model
}
