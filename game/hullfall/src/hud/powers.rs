//! The row of gravity powers, with the dial that shows down in the middle of it.
//!
//! The dial is a ball that is seen from the camera's direction. Its arrow shows the player's down. While a
//! power is on, a chevron shows the field's down too.

use anydown::field::Gravity;
use anydown::motion::Power;
use anydown::{Query, glam};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::body_center;

use super::Hud;
use crate::base::palette;
use crate::camera::View;
use crate::ui::font::{self, TextStyle};
use crate::ui::widget::{column, icon, row, text};
use crate::ui::{Icon, Keys, Shape, Widget};

const TILE_WIDTH: f32 = 56.0;
const DIAL_RADIUS: f32 = 31.0;
const DIAL_RIM: f32 = 2.0;
/// The gravity below which the player counts as weightless, in m/s².
const MIN_GRAVITY: f32 = 0.3;
/// The sine of the angle from the camera's axis within which down is shown end on.
const END_ON_SINE: f32 = 0.3;

/// The button for a power, or for resetting gravity.
struct Tile {
    power: Option<Power>,
    icon: Icon,
    /// The ID of the control.
    control: &'static str,
    name: &'static str,
}

#[rustfmt::skip]
const TILES: [Tile; 6] = [
    Tile { power: Some(Power::Plane), icon: Icon::Plane, control: "plane", name: "Plane" },
    Tile { power: Some(Power::Tether), icon: Icon::Tether, control: "tether", name: "Tether" },
    Tile { power: Some(Power::Directional), icon: Icon::Directional, control: "directional", name: "Fall" },
    Tile { power: None, icon: Icon::Reset, control: "reset_gravity", name: "Reset" },
    Tile { power: Some(Power::Flip), icon: Icon::Flip, control: "flip", name: "Flip" },
    Tile { power: Some(Power::SurfaceRun), icon: Icon::SurfaceRun, control: "surface_run", name: "Run" },
];

pub(super) struct Powers {
    pub(super) active: Option<Power>,
    /// Whether the player is in a zone that refuses powers.
    pub(super) is_refused: bool,
    /// The part of the player's down that lies in the plane of the screen, or `None` if they are weightless.
    pub(super) down: Option<Vec2>,
    /// The part of the field's down that lies in the plane of the screen.
    pub(super) field_down: Vec2,
}

/// Returns the part of the unit vector along `vector` that lies in the plane of the screen.
fn on_screen(vector: glam::Vec3, view: &View) -> Vec2 {
    let local = view.direction_to_local(vector.normalize_or_zero().to_bevy());
    Vec2::new(local.x, -local.y)
}

impl Powers {
    fn read(hud: &Hud) -> Self {
        let character = hud.session.local_character();
        let field = &hud.session.level().field;
        let time = hud.session.time();
        let has_weight = character.gravity.length() >= MIN_GRAVITY;
        Self {
            active: character.powers.active(),
            is_refused: field.refuses_powers(Query::new(body_center(&character), time)),
            down: has_weight.then(|| on_screen(character.gravity, &hud.view)),
            field_down: on_screen(field.gravity(character.position, time), &hud.view),
        }
    }

    fn dial(&self) -> Widget {
        let color = palette::of_power(self.active);
        let radius = DIAL_RADIUS - DIAL_RIM;
        let mark = |sign, size: f32, offset: Vec2, color| {
            icon(sign, size, color).at(offset + radius - size * 0.5)
        };
        let needle = match self.down {
            None => text("0 g", font::FIGURE, color),
            Some(down) if down.length() < END_ON_SINE => mark(Icon::Dot, 24.0, down * 18.0, color),
            Some(down) => {
                mark(Icon::Arrow, 16.0 + 24.0 * down.length(), Vec2::ZERO, color).pointing(down)
            }
        };
        let shows_field = self.active.is_some() && self.field_down != Vec2::ZERO;
        let field = mark(
            Icon::Chevron,
            14.0,
            self.field_down * (radius - 7.0),
            palette::PAPER,
        );
        let face = row([needle])
            .with(shows_field.then(|| field.pointing(self.field_down)))
            .centered()
            .size(radius * 2.0, radius * 2.0)
            .background(Shape::Rounded(radius), palette::INK);
        row([face])
            .padding(DIAL_RIM, DIAL_RIM)
            .background(Shape::Rounded(DIAL_RADIUS), color)
    }

    fn tile(&self, tile: &Tile, keys: Keys<'_>) -> Widget {
        let is_active = tile.power.is_some() && tile.power == self.active;
        let is_locked = self.is_refused && tile.power.is_some();
        let color = palette::of_power(tile.power);
        let (plate, sign, name_color) = if is_active {
            (color, icon(tile.icon, 22.0, palette::INK), palette::INK)
        } else if is_locked {
            (
                palette::PANEL,
                icon(Icon::Lock, 22.0, palette::DIM),
                palette::DIM,
            )
        } else {
            (palette::PANEL, icon(tile.icon, 22.0, color), palette::PAPER)
        };
        let cap = keys.cap(tile.control).map(|cap| cap.max_width(42.0));
        let name = text(tile.name, TextStyle::display(11), name_color);
        column([row([sign]).with(cap).gap(2.0), name])
            .centered()
            .gap(1.0)
            .padding(3.0, 0.0)
            .min_width(TILE_WIDTH)
            .height(46.0)
            .background(Shape::Chamfered(6.0), plate)
    }

    pub(super) fn widget(&self, keys: Keys<'_>) -> Widget {
        let (left, right) = TILES.split_at(TILES.len() / 2);
        let tiles = |tiles: &[Tile]| row(tiles.iter().map(|tile| self.tile(tile, keys))).gap(3.0);
        row([tiles(left), self.dial(), tiles(right)]).gap(6.0)
    }
}

pub(super) fn panel(hud: &Hud) -> Option<Widget> {
    let is_on_foot = !hud.session.is_spectating() && hud.session.driven_vehicle().is_none();
    is_on_foot.then(|| Powers::read(hud).widget(hud.keys()))
}
