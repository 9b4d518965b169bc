//! The middle of the screen and its edges: the crosshair, hit marks, the prompt, and where harm comes from.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{Flash, Mark, Mood};

use super::Hud;
use crate::canvas::{Icon, anchor, placed};
use crate::{palette, wording};

/// Seconds for which a hit mark shows, and the mark of a blow.
const MARK_TIME: (f32, f32) = (0.3, 1.4);
/// Units from the middle at which blows and warnings are shown.
const HALO: (f32, f32) = (105.0, 135.0);

/// Each with the seconds that it has left.
#[derive(Default)]
pub(super) struct Sights {
    mark: Option<(Mark, f32)>,
    /// From where.
    blows: Vec<(Vec3, f32)>,
    /// How far the comfort vignette has closed in, and the up that it last saw.
    narrowed: (f32, Vec3),
}

impl Sights {
    fn notice(&mut self, hud: &Hud) {
        let dt = hud.session.dt;
        self.mark = self
            .mark
            .map(|(mark, left)| (mark, left - dt))
            .filter(|&(_, left)| left > 0.0);
        self.blows.iter_mut().for_each(|(_, left)| *left -= dt);
        self.blows.retain(|&(_, left)| left > 0.0);
        for flash in &hud.session.flashes {
            match *flash {
                Flash::Marked { mark, .. } => {
                    self.mark = Some((
                        self.mark
                            .map_or(mark, |(old, _)| if old == Mark::Kill { old } else { mark }),
                        MARK_TIME.0,
                    ))
                }
                Flash::Hurt { from, .. } => self.blows.push((from.to_bevy(), MARK_TIME.1)),
                _ => {}
            }
        }
        let (up, speed) = (
            *hud.view.eye.up(),
            hud.session.character().velocity.length(),
        );
        let turning = std::mem::replace(&mut self.narrowed.1, up).distance(up) / dt.max(1e-3);
        self.narrowed.0.smooth_nudge(
            &(turning * 0.3 + (speed - 8.0).max(0.0) / 25.0).min(1.0),
            8.0,
            dt,
        );
    }
}

/// On the screen, from its middle toward `point`. What is behind is toward the bottom.
fn bearing(hud: &Hud, point: Vec3) -> Vec2 {
    let local = (hud.view.eye.rotation.inverse()
        * (point - hullfall_sim::heist::middle(&hud.session.character()).to_bevy()))
    .normalize_or_zero();
    Vec2::new(local.x, local.z * 0.6 - local.y).normalize_or(Vec2::Y)
}

fn draw_edges(hud: &mut Hud, sights: &Sights) {
    let (screen, health) = (
        Rect::from_corners(Vec2::ZERO, hud.canvas.size),
        hud.session.player().character.health,
    );
    if hud.saves.settings().vignette {
        for _ in 0..2 {
            hud.canvas.turned(
                Icon::Vignette,
                screen,
                0.0,
                Color::BLACK.with_alpha(0.3 + 0.7 * sights.narrowed.0),
            );
        }
    }
    let fresh = sights
        .blows
        .iter()
        .map(|&(_, left)| (left / MARK_TIME.1).powi(4))
        .fold(0.0, f32::max);
    let harm = (1.0 - health / 45.0).max(0.0) * 0.45 + fresh * 0.2;
    if harm > 0.01 && !hud.session.is_watching() {
        hud.canvas.turned(
            Icon::Vignette,
            screen,
            0.0,
            Color::srgba(0.75, 0.02, 0.04, harm),
        );
    }
}

fn draw_crosshair(hud: &mut Hud, sights: &Sights) {
    let (middle, is_armed) = (hud.middle(), hud.session.purpose().is_some());
    if hud.saves.settings().centre_dot {
        hud.canvas.icon(Icon::Dot, middle, 9.0, palette::PAPER);
    }
    if is_armed {
        let (icon, color) = if hud.view.aimed_at.is_some() {
            (Icon::Target, palette::DANGER)
        } else {
            (Icon::Ring, palette::PAPER.with_alpha(0.6))
        };
        hud.canvas.icon(
            icon,
            middle,
            if icon == Icon::Target { 40.0 } else { 26.0 },
            color,
        );
    }
    match sights.mark {
        Some((Mark::Shielded, _)) => {
            _ = hud.canvas.write(
                "shielded",
                middle + Vec2::Y * 32.0,
                anchor::MIDDLE,
                14.0,
                palette::SKY,
            )
        }
        Some((Mark::Hit, left)) => hud.canvas.icon(
            Icon::Cross,
            middle,
            40.0,
            palette::PAPER.with_alpha(left / MARK_TIME.0),
        ),
        Some((Mark::Kill, left)) => {
            hud.canvas
                .icon(Icon::Cross, middle, 80.0 - 60.0 * left, palette::GOLD)
        }
        None => {}
    }
}

pub(super) fn draw(mut hud: Hud, mut sights: Local<Sights>) {
    sights.notice(&hud);
    draw_edges(&mut hud, &sights);
    if hud.session.is_watching() {
        return;
    }
    draw_crosshair(&mut hud, &sights);
    let (middle, me) = (hud.middle(), hud.session.me().id);
    for &(from, left) in &sights.blows {
        let way = bearing(&hud, from);
        hud.canvas.pointing(
            Icon::Arc,
            middle + way * HALO.0,
            110.0,
            way,
            palette::DANGER.with_alpha((left * 1.5).min(1.0)),
        );
    }
    // An attack that is announced out of sight is announced here.
    let warnings = hud
        .session
        .foes
        .iter()
        .filter(|(_, foe, _)| foe.tell.is_some() && foe.mood == Mood::Hunt(me))
        .map(|(_, foe, _)| foe.middle().to_bevy());
    for way in Vec::from_iter(
        warnings
            .filter(|&at| hud.project(at).abs().cmpgt(middle).any())
            .map(|at| bearing(&hud, at)),
    ) {
        hud.canvas
            .icon(Icon::Siren, middle + way * HALO.1, 22.0, palette::AMBER);
        hud.canvas.pointing(
            Icon::Chevron,
            middle + way * (HALO.1 + 18.0),
            18.0,
            way,
            palette::AMBER,
        );
    }
    if let Some((prompt, progress)) = hud
        .session
        .raid()
        .and_then(|(outlook, _)| Some((outlook.pack.prompt?, outlook.pack.progress)))
    {
        let text = hud.with_keys(&wording::prompt(prompt, &hud.session));
        let card = hud.canvas.card(
            &text,
            middle + Vec2::Y * 150.0,
            anchor::MIDDLE,
            16.0,
            palette::PAPER,
        );
        if progress > 0.0 {
            hud.canvas.bar(
                placed(
                    Vec2::new(middle.x, card.max.y + 3.0),
                    anchor::TOP,
                    Vec2::new(card.width() - 8.0, 7.0),
                ),
                progress,
                palette::GOLD,
            );
        }
    }
}
