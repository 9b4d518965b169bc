//! Draws projectiles in flight, and the predicted arc of the player's next grenade.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{Hands, Projectile, ProjectileKind, eye_position};
use hullfall_sim::tuning::weapon_stats;

use crate::base::palette;
use crate::session::Session;
use crate::world::effects::{Painter, Shape, Sprite, combat};
use crate::world::glow::hdr;

/// The length of a projectile's trail, in seconds of flight.
const TRAIL_TIME: f32 = 0.06;
/// How far ahead a grenade's arc is predicted, in seconds.
const ARC_TIME: f32 = 2.5;
/// The number of ticks of flight from one dot of the arc to the next.
const TICKS_PER_DOT: usize = 4;
/// The tick of the first dot. Earlier ones would be in the player's face.
const FIRST_DOT_TICK: usize = 12;
/// The height of the mark above the surface that the grenade would hit, in metres.
const MARK_LIFT: f32 = 0.2;

fn draw_projectile(projectile: &Projectile, session: &Session, painter: &mut Painter) {
    let (color, width) = match projectile.kind {
        ProjectileKind::Bolt => (palette::DANGER, 0.16),
        ProjectileKind::Shell => (palette::AMBER, 0.4),
        ProjectileKind::Grenade => (palette::MINT, 0.22),
    };
    let head = (projectile.position - projectile.velocity * session.render_delay()).to_bevy();
    let tail = head - projectile.velocity.to_bevy() * TRAIL_TIME;
    painter.sprites.streak(
        Sprite::new(Shape::Spark, hdr(color, 5.0, 1.0)),
        head,
        tail,
        width,
    );
    painter.sprites.billboard(
        Sprite::new(Shape::Flare, hdr(color, 4.0, 1.0)),
        head,
        width * 3.0,
    );
    if projectile.kind != ProjectileKind::Bolt {
        combat::exhaust(
            head,
            projectile.velocity.to_bevy() * session.dt(),
            width * 2.0,
            painter,
        );
    }
}

/// Draws where a grenade would go, which a player could not guess with no horizon to judge by.
fn draw_grenade_arc(session: &Session, painter: &mut Painter) {
    let character = session.local_character();
    let color = hdr(palette::MINT, 2.5, 0.8);
    let grenade = Projectile::grenade(
        eye_position(&character),
        painter.view.aim.direction,
        character.velocity,
    );
    let arc = grenade.arc(session.level(), session.time(), ARC_TIME);
    for (tick, point) in arc.enumerate() {
        let position = point.apparent_position.to_bevy();
        if let Some(impact) = point.impact {
            let normal = impact.hit.normal.to_bevy();
            painter.sprites.flat(
                Sprite::new(Shape::Wave, color),
                position + normal * MARK_LIFT,
                normal,
                1.4,
            );
        } else if tick >= FIRST_DOT_TICK && tick.is_multiple_of(TICKS_PER_DOT) {
            painter
                .sprites
                .billboard(Sprite::new(Shape::Flare, color), position, 0.16);
        }
    }
}

pub(super) fn draw(session: Res<Session>, mut painter: Painter) {
    let Some(raid) = session.raid() else {
        return;
    };
    for projectile in &raid.heist.projectiles {
        draw_projectile(projectile, &session, &mut painter);
    }
    let inventory = &raid.heist.inventory;
    let fires_grenades = weapon_stats(inventory.weapons.weapon).pellets == 0;
    let can_fire =
        inventory.hands(&session.local_character()) == Hands::Free && !session.is_spectating();
    if fires_grenades && can_fire {
        draw_grenade_arc(&session, &mut painter);
    }
}
