//! Users' text in the cells of a CSV file.

use std::borrow::Cow;

/// `text`, behind a quote if a spreadsheet would take it for a formula.
pub(crate) fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// A cell without the quote that [`spreadsheet_safe`] puts before it.
pub(crate) fn without_formula_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| spreadsheet_safe(text) == cell).unwrap_or(cell)
}
