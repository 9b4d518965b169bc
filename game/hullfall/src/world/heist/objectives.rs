//! Draws the props and beacons of tasks, and the frames of the areas that refuse powers.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{Layout, Task, TaskKind};

use super::upright;
use crate::base::palette;
use crate::session::Session;
use crate::world::effects::{Shape, Sprite, Sprites};
use crate::world::glow::{Glow, hdr};
use crate::world::models::{Model, ModelQueue};
use crate::world::sawtooth;

/// The frequency at which a beacon's wave pulses outward, in hertz.
const PULSE_FREQUENCY: f64 = 0.8;
/// The number of waves that rise round a power source while it spins up.
const SPIN_UP_WAVES: u32 = 4;

fn prop_model(kind: TaskKind) -> Option<Model> {
    match kind {
        TaskKind::Transmitter | TaskKind::Terminal => Some(Model::Console),
        TaskKind::Breaker => Some(Model::Breaker),
        TaskKind::PowerSource => Some(Model::Reactor),
        _ => None,
    }
}

/// Draws a beam that widens, and waves that rise faster, as the power source spins up.
fn draw_spin_up(
    task: &Task,
    site: Transform,
    layout: &Layout,
    color: Color,
    time: f64,
    sprites: &mut Sprites,
) {
    let base = site.translation;
    let up = *site.up();
    let progress = f32::from(task.progress) / f32::from(task.required);
    let top = base + up * layout.chamber.half_extents.y * 1.9;
    sprites.streak(
        Sprite::new(Shape::Beam, hdr(color, 4.0, 0.8)),
        top,
        base,
        0.25 + progress * 0.8,
    );
    let phase = sawtooth(time, 1.0 + f64::from(progress) * 2.0);
    for index in 0..SPIN_UP_WAVES {
        let fraction = (index as f32 + phase) / SPIN_UP_WAVES as f32;
        let wave = Sprite::new(Shape::Wave, hdr(color, 3.0, 1.0 - fraction));
        sprites.flat(wave, base + up * fraction * 6.0, up, 1.1 + fraction * 1.6);
    }
}

fn draw_beacon(task: &Task, layout: &Layout, time: f64, sprites: &mut Sprites) {
    let Some(site) = task.site.map(upright) else {
        return;
    };
    let base = site.translation;
    let up = *site.up();
    let color = if task.is_key() {
        palette::GOLD
    } else {
        palette::SKY
    };
    match task.kind {
        TaskKind::Fall => sprites.swarm(base, 5.0, 160, hdr(color, 3.0, 1.0), time),
        TaskKind::SpinUp => draw_spin_up(task, site, layout, color, time, sprites),
        TaskKind::Walk
        | TaskKind::Transmitter
        | TaskKind::Terminal
        | TaskKind::Breaker
        | TaskKind::PowerSource => {
            let pulse = sawtooth(time, PULSE_FREQUENCY);
            let wave = Sprite::new(Shape::Wave, hdr(color, 3.0, 1.0 - pulse));
            sprites.flat(wave, base + up * 0.15, up, 1.3 + pulse * 1.8);
            sprites.streak(
                Sprite::new(Shape::Spark, hdr(color, 2.0, 0.4)),
                base,
                base + up * 7.0,
                0.6,
            );
        }
        _ => {}
    }
}

pub(super) fn draw(
    session: Res<Session>,
    mut models: ResMut<ModelQueue>,
    mut glow: ResMut<Glow>,
    mut sprites: ResMut<Sprites>,
) {
    let Some(raid) = session.raid() else {
        return;
    };
    let time = session.time();
    let tasks = &raid.heist.status.tasks;
    // The key objective's props stand there from the start, and stay when it is done.
    let key_tasks = raid.layout.key_stages.iter().flatten();
    let optional_tasks = tasks.iter().filter(|task| !task.is_key());
    for task in key_tasks.chain(optional_tasks) {
        if let (Some(model), Some(site)) = (prop_model(task.kind), task.site) {
            models.draw(model, upright(site));
        }
    }
    for task in tasks {
        draw_beacon(task, raid.layout, time, &mut sprites);
    }
    for area in session
        .level()
        .field
        .areas()
        .filter(|area| area.refuses_powers)
    {
        let pose = area.placement.at_time(time).pose.to_bevy();
        let half_extents = area.shape.bounds().size().to_bevy() * 0.5;
        glow.wire_box(
            pose.translation,
            pose.rotation,
            half_extents,
            0.05,
            hdr(palette::DANGER, 2.0, 0.8),
        );
    }
}
