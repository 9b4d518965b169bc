//! The list of objectives. The one that leads to the exit is large, and errands and alarms are small below it.

use anydown::glam;
use bevy::prelude::*;
use hullfall_sim::heist::{Alarm, HeistStatus, Task, TaskKind};

use super::panels::{CORNER_WIDTH, Panels, Slot};
use super::{Hud, task_style};
use crate::base::palette;
use crate::session::{Raid, Session};
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::segments;
use crate::ui::widget::{column, elided, icon, paragraph, row, text};
use crate::ui::{Cut, Icon, Keys, Shape, Widget, wording};

/// The distance from an objective within which its hint is shown, in metres.
const HINT_DISTANCE: f32 = 40.0;
/// The width of the mark for each stage of the key objective.
const STAGE_WIDTH: f32 = 13.0;

pub(super) struct Objective {
    pub(super) icon: Icon,
    pub(super) color: Color,
    pub(super) instruction: String,
    /// How far the objective has got, or nothing.
    pub(super) progress: String,
    /// The seconds that the objective adds to the clock.
    pub(super) reward_seconds: u8,
}

impl Objective {
    fn new(icon: Icon, color: Color, instruction: &str, progress: String) -> Self {
        Self {
            icon,
            color,
            instruction: instruction.to_owned(),
            progress,
            reward_seconds: 0,
        }
    }

    fn for_task(task: &Task, viewer: glam::Vec3) -> Self {
        let progress = match (task.kind, task.site) {
            (TaskKind::SpinUp, _) => format!(
                "{}%",
                u32::from(task.progress) * 100 / u32::from(task.required.max(1))
            ),
            // A hidden cache is found by its distance alone.
            (TaskKind::Cache, Some(site)) => format!("{:.0} m", site.position.distance(viewer)),
            _ if task.required > 1 => format!("{}/{}", task.progress, task.required),
            _ => String::new(),
        };
        let (icon, color) = task_style(task);
        Self {
            reward_seconds: task.reward_seconds,
            ..Self::new(icon, color, wording::task_instruction(task.kind), progress)
        }
    }

    /// Returns one line for all the alarms, with the reach of the first.
    fn for_alarms(alarms: &[Alarm], session: &Session) -> Option<Self> {
        let first = alarms.first()?;
        let subject = match alarms.len() {
            1 => "Alarm".to_owned(),
            count => format!("{count} alarms"),
        };
        let seconds_locked = session.seconds_until(first.silenceable_at());
        let instruction = if seconds_locked > 0.0 {
            format!("{subject}: siren opens in {seconds_locked:.0} s")
        } else {
            format!("{subject}: silence the siren")
        };
        let reach = format!("{:.0} m", first.radius(session.tick()));
        Some(Self::new(Icon::Siren, palette::DANGER, &instruction, reach))
    }

    fn progress(&self, style: TextStyle, color: Color) -> Option<Widget> {
        (!self.progress.is_empty()).then(|| text(&self.progress, style, color))
    }

    fn large(&self) -> Widget {
        let badge = row([icon(self.icon, 22.0, palette::INK)])
            .centered()
            .size(28.0, 28.0)
            .background(Shape::Rounded(14.0), self.color);
        let instruction = paragraph(&self.instruction, TextStyle::text(17), palette::PAPER);
        row([badge, instruction.grow()])
            .with(self.progress(font::FIGURE, self.color))
            .gap(8.0)
    }

    fn small(&self) -> Widget {
        let reward = format!("+{} s", self.reward_seconds);
        let reward = text(reward, TextStyle::display(13), self.color);
        row([
            icon(self.icon, 15.0, self.color),
            elided(&self.instruction, Cut::End, font::SMALL, palette::PAPER),
        ])
        .with(self.progress(font::SMALL, palette::DIM))
        .with((self.reward_seconds > 0).then_some(reward))
        .gap(7.0)
        .padding(10.0, 3.0)
        .max_width(CORNER_WIDTH)
        .background(Shape::Chamfered(5.0), palette::PANEL.with_alpha(0.9))
    }
}

pub(super) struct Objectives {
    pub(super) heading: String,
    pub(super) stages_done: u8,
    pub(super) stage_count: u8,
    pub(super) main: Option<Objective>,
    pub(super) others: Vec<Objective>,
}

fn main_objective(status: &HeistStatus, viewer: glam::Vec3) -> Option<Objective> {
    if status.is_unlocked() {
        let instruction = "Get out through the gate";
        return Some(Objective::new(
            Icon::Exit,
            palette::MINT,
            instruction,
            String::new(),
        ));
    }
    let key_tasks = Vec::from_iter(status.tasks.iter().filter(|task| task.is_key()));
    let mut objective = Objective::for_task(key_tasks.first()?, viewer);
    if key_tasks.len() > 1 {
        objective.progress = format!("×{}", key_tasks.len());
    }
    Some(objective)
}

impl Objectives {
    fn read(hud: &Hud, raid: Raid<'_>) -> Self {
        let status = &raid.heist.status;
        let viewer = hud.viewer_position();
        let config = hud.session.arena().heist_config();
        let sphere_count = config.map_or(1, |config| config.spheres);
        let errands = status.tasks.iter().filter(|task| !task.is_key());
        let others = Objective::for_alarms(&status.alarms, &hud.session)
            .into_iter()
            .chain(errands.map(|task| Objective::for_task(task, viewer)));
        let theme = &raid.layout.theme;
        Self {
            heading: format!("Sphere {}/{sphere_count} · {theme}", status.depth + 1),
            stages_done: status.stages_done,
            stage_count: status.stage_count,
            main: main_objective(status, viewer),
            others: others.collect(),
        }
    }

    pub(super) fn add_to(&self, panels: &mut Panels) {
        let count = usize::from(self.stage_count);
        let stages = segments(self.stages_done.into(), count, 7.0, palette::GOLD);
        let heading = row([
            elided(&self.heading, Cut::End, font::CAPTION, palette::DIM).grow(),
            stages.width(STAGE_WIDTH * count as f32),
        ]);
        let main = column([heading.gap(8.0)])
            .with(self.main.as_ref().map(Objective::large))
            .gap(5.0)
            .panel()
            .width(CORNER_WIDTH);
        panels.add(Slot::Objectives, [main]);
        for objective in &self.others {
            panels.add(Slot::Objectives, [objective.small()]);
        }
    }
}

fn nearby_hint(tasks: &[Task], viewer: glam::Vec3) -> Option<&'static str> {
    let is_near = |task: &&Task| {
        task.site
            .is_some_and(|site| site.position.distance(viewer) < HINT_DISTANCE)
    };
    tasks
        .iter()
        .filter(is_near)
        .find_map(|task| wording::task_hint(task.kind))
}

pub(super) fn hint_panel(hint: &str, keys: Keys<'_>) -> Widget {
    column([keys.sentence(hint, font::SMALL, palette::GOLD)])
        .panel()
        .max_width(CORNER_WIDTH)
}

pub(super) fn add_panels(hud: &Hud, panels: &mut Panels) {
    let Some(raid) = hud.session.raid().filter(|_| !hud.session.has_exited()) else {
        return;
    };
    Objectives::read(hud, raid).add_to(panels);
    let hint = nearby_hint(&raid.heist.status.tasks, hud.viewer_position());
    panels.add(Slot::Hint, hint.map(|hint| hint_panel(hint, hud.keys())));
}
