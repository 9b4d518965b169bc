//! The panels for health, loot, ammunition and teammates, and the sandbox's score.

use bevy::prelude::*;
use hullfall_net::HeistView;
use hullfall_profile::ShopItem;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Condition, PlayerStatus, Weapon, WeaponState};
use hullfall_sim::tuning::weapon_stats;

use super::Hud;
use super::panels::{Panels, Slot};
use crate::base::palette;
use crate::session::Session;
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::{self, bar, caption, credits, segments};
use crate::ui::widget::{column, elided, icon, picture, row, text};
use crate::ui::{Cut, Icon, Keys, Shape, Widget, wording};

/// The health that fills a bar.
const FULL_HEALTH: f32 = 100.0;
/// The health below which a warning sign replaces the plus.
const LOW_HEALTH: f32 = 35.0;
const HEALTH_SEGMENTS: usize = 5;
/// The largest magazine that has a segment for each shot.
const MAX_AMMUNITION_SEGMENTS: u8 = 8;
/// The width of the health panel, of the weapon panel, and of each teammate's.
const PANEL_WIDTH: f32 = 218.0;

fn health_color(health: f32) -> Color {
    if health < LOW_HEALTH {
        palette::DANGER
    } else {
        palette::MINT
    }
}

pub(super) fn vitals(health: f32) -> Widget {
    let color = health_color(health);
    let sign = if health < LOW_HEALTH {
        Icon::Warning
    } else {
        Icon::Plus
    };
    let filled = health / FULL_HEALTH * HEALTH_SEGMENTS as f32;
    let figure = format!("{:.0}", health.max(0.0).ceil());
    row([
        icon(sign, 20.0, color),
        text(figure, TextStyle::display(26), palette::PAPER).min_width(50.0),
        segments(filled, HEALTH_SEGMENTS, 14.0, color).grow(),
    ])
    .gap(5.0)
    .panel()
    .width(PANEL_WIDTH)
}

/// Returns the credits that the player would lose by dying, and those that are safe.
pub(super) fn loot(carried: u32, banked: u32) -> Option<Widget> {
    let line = |amount, color, note| {
        (amount > 0).then(|| row([credits(amount, font::FIGURE, color), caption(note)]).gap(8.0))
    };
    let lines = column(line(banked, palette::MINT, "Banked"))
        .with(line(carried, palette::GOLD, "At risk"))
        .padding(12.0, 4.0)
        .background(Shape::Chamfered(5.0), palette::PANEL);
    (carried > 0 || banked > 0).then_some(lines)
}

pub(super) fn weapon(weapons: &WeaponState, is_carrying: bool, keys: Keys<'_>) -> Widget {
    let stats = weapon_stats(weapons.weapon);
    let (loaded, reserve) = weapons.ammunition(weapons.weapon);
    let (title, color) = if is_carrying {
        ("Hands full", palette::AMBER)
    } else if weapons.reload_progress().is_some() {
        ("Reloading", palette::AMBER)
    } else if loaded == 0 {
        ("Empty", palette::DANGER)
    } else {
        (stats.name, palette::PAPER)
    };
    let magazine = match weapons.reload_progress() {
        Some(progress) => bar(progress, 6.0, palette::AMBER),
        None if stats.magazine <= MAX_AMMUNITION_SEGMENTS => {
            segments(loaded.into(), stats.magazine.into(), 6.0, palette::SKY)
        }
        None => bar(
            f32::from(loaded) / f32::from(stats.magazine),
            6.0,
            palette::SKY,
        ),
    };
    let ammunition = row([
        picture(ShopItem::Weapon(weapons.weapon), 88.0),
        text(loaded.to_string(), font::BIG_FIGURE, color)
            .right_aligned()
            .grow(),
        text(format!("/{reserve}"), font::FIGURE, palette::DIM),
    ]);
    let later = Weapon::ALL
        .into_iter()
        .cycle()
        .skip(weapons.weapon as usize + 1);
    let next = later
        .take(Weapon::ALL.len())
        .find(|&next| weapons.loadout.has(next));
    let next_name = next.map_or("", |next| weapon_stats(next).name);
    let names = row([text(title, font::CAPTION, color).min_width(84.0)]).with([row(keys
        .cap("swap")
        .map(Widget::shrink))
    .with([elided(next_name, Cut::End, font::TINY, palette::DIM)])
    .gap(5.0)
    .right_aligned()
    .grow()]);
    column([ammunition.gap(3.0).height(40.0), magazine, names])
        .gap(4.0)
        .panel()
        .width(PANEL_WIDTH)
}

pub(super) struct Teammate<'a> {
    pub(super) id: PlayerId,
    pub(super) name: &'a str,
    pub(super) status: PlayerStatus,
    pub(super) health: f32,
    /// The seconds until the teammate bleeds out, if they are down.
    pub(super) seconds_left: f32,
}

impl Teammate<'_> {
    pub(super) fn widget(&self) -> Widget {
        let state = |sign, words: &str, color| {
            row([icon(sign, 13.0, color), text(words, font::CAPTION, color)]).gap(3.0)
        };
        let state = match self.status.condition {
            Condition::Up if self.status.is_out => state(Icon::Exit, "Out", palette::MINT),
            Condition::Up => {
                bar(self.health / FULL_HEALTH, 7.0, health_color(self.health)).width(56.0)
            }
            Condition::Down(_) => {
                let words = format!("Down {:.0}", self.seconds_left.max(0.0));
                state(Icon::Warning, &words, palette::DANGER)
            }
            Condition::Dead(_) => state(Icon::Skull, "Dead", palette::DIM),
            late @ Condition::Late => caption(wording::condition(late)),
        };
        row([parts::player(self.id, self.name, font::SMALL).grow(), state])
            .gap(8.0)
            .padding(9.0, 0.0)
            .size(PANEL_WIDTH, 24.0)
            .background(Shape::Chamfered(5.0), palette::PANEL)
    }
}

fn sandbox_score(session: &Session) -> Option<Widget> {
    let (sign, words) = match session.status.goals.score(&session.level().scene) {
        _ if let Some(chain) = session.arena().chain() => {
            let zone = session.arena().zone() + 1;
            (Icon::Ring, format!("Sphere {zone}/{}", chain.count()))
        }
        (_, 0) => return None,
        (collected, total) => (Icon::Star, format!("{collected}/{total}")),
    };
    let figure = text(words, font::HEADING, palette::PAPER);
    Some(
        row([icon(sign, 22.0, palette::GOLD), figure])
            .gap(8.0)
            .panel(),
    )
}

fn add_heist_panels(hud: &Hud, heist: &HeistView, panels: &mut Panels) {
    let session = &hud.session;
    for &(id, status) in &heist.status.crew {
        if id == session.local_id() {
            continue;
        }
        let teammate = Teammate {
            id,
            name: session.player_name(id),
            status,
            health: session.character_of(id).map_or(0.0, |body| body.health),
            seconds_left: match status.condition {
                Condition::Down(bleed_out_tick) => session.seconds_until(bleed_out_tick),
                _ => 0.0,
            },
        };
        panels.add(Slot::Teammates, [teammate.widget()]);
    }
    if let Some(status) = session.local_status()
        && !session.is_spectating()
    {
        let inventory = &heist.inventory;
        let relic = inventory.carrying.and_then(|index| heist.loot.get(&index));
        let carried = inventory.pocketed + relic.map_or(0, |relic| relic.value);
        panels.add(Slot::Vitals, loot(carried, status.banked));
        let is_carrying = inventory.carrying.is_some();
        panels.add(
            Slot::Weapon,
            [weapon(&inventory.weapons, is_carrying, hud.keys())],
        );
    }
}

pub(super) fn add_panels(hud: &Hud, panels: &mut Panels) {
    let session = &hud.session;
    let health = session.local_actor().character.health;
    // The sandbox shows health only while some is missing.
    let shows_health = !session.is_sandbox() || health < FULL_HEALTH;
    if shows_health && !session.is_spectating() {
        panels.add(Slot::Vitals, [vitals(health)]);
    }
    match session.heist() {
        Some(heist) => add_heist_panels(hud, heist, panels),
        None if session.is_sandbox() => panels.add(Slot::Objectives, sandbox_score(session)),
        None => {}
    }
}
