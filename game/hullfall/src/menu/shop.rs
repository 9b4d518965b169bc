//! The shop's rows, and the panel with the picture and the figures of the selected one.

use bevy::prelude::*;
use hullfall_profile::{ShopItem, Stash};
use hullfall_sim::heist::{Upgrade, Weapon};
use hullfall_sim::tuning::{upgrade_stats, weapon_stats};

use super::MenuContext;
use super::actions::RowAction;
use super::figures::{Comparison, compare_levels, compare_weapons};
use super::row::{Row, Value, stepper};
use crate::base::palette;
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::{bar, caption, credits, segments};
use crate::ui::widget::{column, icon, paragraph, picture, row, space, text};
use crate::ui::{Icon, Shape, Widget, wording};

/// The widths of the picture, in canvas units. The smaller is for a short screen.
const PICTURE_WIDTHS: [f32; 2] = [440.0, 250.0];
const NAME_WIDTH: f32 = 132.0;
const FIGURE_WIDTH: f32 = 58.0;
const VERDICT_WIDTH: f32 = 62.0;
const GLOW: Color = Color::srgb(0.2, 0.36, 0.55);

fn items() -> impl Iterator<Item = ShopItem> {
    let weapons = Weapon::ALL.map(ShopItem::Weapon);
    weapons
        .into_iter()
        .chain(Upgrade::ALL.map(ShopItem::Upgrade))
}

pub(super) fn rows(stash: &Stash) -> Vec<Row> {
    let offer = |item| {
        let label = match item {
            ShopItem::Weapon(weapon) => weapon_stats(weapon).name.to_owned(),
            ShopItem::Upgrade(upgrade) => {
                let stats = upgrade_stats(upgrade);
                let level = stash.loadout().level(upgrade);
                format!("{} {level}/{}", stats.name, stats.prices.len())
            }
        };
        let value = match stash.price(item).map(u64::from) {
            None => Value::Owned,
            Some(price) if price > stash.credits() => Value::Unaffordable(price),
            Some(price) => Value::Credits(price),
        };
        Row::new(&label, RowAction::Buy(item)).value(value)
    };
    items().map(offer).collect()
}

/// Returns the weapon that `offered` is compared with: `chosen`, or the one after it if the two are the same.
fn baseline(offered: Weapon, chosen: Weapon) -> Weapon {
    if offered == chosen {
        Weapon::ALL[(chosen as usize + 1) % Weapon::ALL.len()]
    } else {
        chosen
    }
}

/// Returns the weapon to compare `offered` with, `step` places on from the one that it is compared with now.
pub(super) fn step_baseline(offered: Weapon, chosen: Weapon, step: isize) -> Weapon {
    let others = Vec::from_iter(Weapon::ALL.into_iter().filter(|&weapon| weapon != offered));
    let current = others
        .iter()
        .position(|&weapon| weapon == baseline(offered, chosen));
    others[(current.unwrap_or_default() + others.len()).wrapping_add_signed(step) % others.len()]
}

fn comparison_row(comparison: &Comparison) -> Widget {
    let fraction = |figure: Option<f32>| figure.unwrap_or_default() / comparison.max;
    let verdict = |word, direction, color| {
        let arrow = icon(Icon::Triangle, 10.0, color).pointing(direction);
        row([arrow, text(word, font::TINY, color)]).gap(4.0)
    };
    let verdict = match comparison.is_better() {
        Some(true) => verdict("better", Vec2::NEG_Y, palette::MINT),
        Some(false) => verdict("worse", Vec2::Y, palette::AMBER),
        None => space(),
    };
    let bars = column([
        bar(fraction(comparison.offered), 9.0, palette::GOLD),
        bar(fraction(comparison.baseline), 4.0, palette::DIM),
    ]);
    let figure = |figure, style, color| {
        text(comparison.format(figure), style, color)
            .right_aligned()
            .width(FIGURE_WIDTH)
    };
    row([
        text(&comparison.name, font::BODY, palette::PAPER).width(NAME_WIDTH),
        bars.gap(2.0).grow(),
        figure(comparison.offered, font::FIGURE, palette::GOLD),
        figure(comparison.baseline, TextStyle::display(13), palette::DIM),
        verdict.right_aligned().width(VERDICT_WIDTH),
    ])
    .gap(6.0)
    .height(27.0)
}

/// Returns the key to the two bars of each figure.
fn legend(offered: &str, baseline: Widget) -> Widget {
    let swatch = |height, color| space().size(22.0, height).background(Shape::Slanted, color);
    row([
        swatch(9.0, palette::GOLD),
        text(offered, font::CAPTION, palette::GOLD).grow(),
        swatch(4.0, palette::DIM),
        baseline,
    ])
    .gap(7.0)
    .height(24.0)
}

fn price_tag(item: ShopItem, stash: &Stash) -> Widget {
    let Some(price) = stash.price(item).map(u64::from) else {
        let owned = text("Owned", TextStyle::caps(15), palette::MINT);
        return row([icon(Icon::Check, 18.0, palette::MINT), owned]).gap(6.0);
    };
    let shortfall = price.saturating_sub(stash.credits());
    let lack = format!("{} short", wording::thousands(shortfall));
    row((shortfall > 0).then(|| text(lack, font::CAPTION, palette::AMBER)))
        .with([credits(price, font::HEADING, palette::GOLD)])
        .gap(10.0)
}

/// The selected row of the shop.
struct Offer<'a> {
    item: ShopItem,
    row_index: usize,
    stash: &'a Stash,
    compared_weapon: Weapon,
}

impl Offer<'_> {
    fn weapon_figures(&self, weapon: Weapon) -> Widget {
        let other = baseline(weapon, self.compared_weapon);
        let other_name = text(weapon_stats(other).name, font::CAPTION, palette::PAPER);
        let chooser = stepper(
            other_name.centered().width(90.0),
            self.row_index,
            palette::GOLD,
        );
        column([legend(weapon_stats(weapon).name, chooser)])
            .with(compare_weapons(weapon, other).iter().map(comparison_row))
    }

    fn upgrade_figures(&self, upgrade: Upgrade) -> Widget {
        let loadout = self.stash.loadout();
        let level = loadout.level(upgrade);
        let level_count = upgrade_stats(upgrade).prices.len();
        let legend = match self.stash.price(self.item) {
            Some(_) => legend(&format!("Level {}", level + 1), caption("Now")),
            None => legend("Now", caption("Without")),
        };
        let levels = row([
            text("Levels owned", font::BODY, palette::PAPER).width(NAME_WIDTH),
            segments(level.into(), level_count, 9.0, palette::MINT)
                .width(40.0 * level_count as f32),
        ]);
        column([levels.gap(6.0).height(27.0), legend])
            .with(compare_levels(upgrade, loadout).iter().map(comparison_row))
    }

    fn panel(&self, picture_width: f32) -> Widget {
        let (name, description, figures) = match self.item {
            ShopItem::Weapon(weapon) => {
                let stats = weapon_stats(weapon);
                (stats.name, stats.description, self.weapon_figures(weapon))
            }
            ShopItem::Upgrade(upgrade) => {
                let stats = upgrade_stats(upgrade);
                (stats.name, stats.description, self.upgrade_figures(upgrade))
            }
        };
        let lit_picture = row([picture(self.item, picture_width)])
            .centered()
            .padding(0.0, 4.0)
            .background(Shape::Glow, GLOW);
        let title = row([
            text(name, TextStyle::caps(26), palette::PAPER).grow(),
            price_tag(self.item, self.stash),
        ]);
        column([
            column([lit_picture]).plate(palette::RAISED),
            column([title, paragraph(description, font::BODY, palette::DIM)]),
            figures,
        ])
        .gap(12.0)
        .padding(20.0, 20.0)
    }
}

/// Returns the panel of the selected item, with a large picture and with a small one.
pub(super) fn panels(context: &MenuContext) -> Vec<Widget> {
    let row_index = context.menu.selected_row();
    let Some(item) = items().nth(row_index) else {
        return Vec::new();
    };
    let offer = Offer {
        item,
        row_index,
        stash: context.saves.stash(),
        compared_weapon: context.menu.compared_weapon,
    };
    PICTURE_WIDTHS.map(|width| offer.panel(width)).into()
}
