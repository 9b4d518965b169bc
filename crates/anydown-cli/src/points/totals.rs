//! Detects a row of totals, which a spreadsheet works out from the other rows and which is no point.

use anydown::glam::Vec3;

use super::number::is_number;
use super::rows::Row;
use super::table::DataRow;
use super::words::split_words;

/// The labels of a row of totals, in lower case.
const TOTAL_LABELS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "somme",
    "totale",
];
/// The relative error by which a total may differ from the exact sum through rounding.
const SUM_TOLERANCE: f32 = 1e-4;

/// Returns a row that is labelled as a total, or else the last row if it is the sum of the others
/// and the only one without a label. `points` holds the values of `data`.
pub(super) fn find<'a, const N: usize>(
    data: &[DataRow<'a>],
    points: &[[Vec3; N]],
) -> Option<&'a Row> {
    if let Some(total) = data.iter().find(|data| has_total_label(data.row)) {
        return Some(total.row);
    }
    let (last, others) = data.split_last()?;
    let (last_points, other_points) = points.split_last()?;
    let only_last_is_unlabelled = !has_label(last) && others.iter().all(has_label);
    if others.len() >= 2 && only_last_is_unlabelled && is_sum_of(last_points, other_points) {
        return Some(last.row);
    }
    None
}

fn has_total_label(row: &Row) -> bool {
    let label = row.filled().find(|cell| !is_number(cell));
    let label = split_words(label.unwrap_or_default()).join(" ");
    TOTAL_LABELS.contains(&label.as_str())
}

/// Returns whether the row has anything in it besides its coordinates.
fn has_label(data: &DataRow<'_>) -> bool {
    data.row.filled().count() > data.cells.len()
}

fn is_sum_of<const N: usize>(total: &[Vec3; N], rows: &[[Vec3; N]]) -> bool {
    (0..N).all(|point| {
        let sum: Vec3 = rows.iter().map(|row| row[point]).sum();
        sum.abs_diff_eq(total[point], sum.abs().max_element() * SUM_TOLERANCE)
    })
}
