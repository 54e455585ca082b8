//! Recognises the files of a report by their content, as the first two releases kept no list of them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::files::{self, ANSWERS};
use super::{Manifest, StoreError};

/// Both pages end with a sentence that begins so.
const LAST_SENTENCE: &str = "Times are wall times, with each ";

const PLOT_FORMS: [&str; 4] = ["svg", "png", "pdf", "csv"];
const TABLE_FORMS: [&str; 3] = ["tex", "md", "csv"];

fn read(folder: &Path, name: &str) -> String {
    let path = folder.join(name);
    let content = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
    String::from_utf8_lossy(&content).replace('\r', "")
}

/// Whether the report in `folder` has the title of this experiment, and one of its sets.
pub(super) fn is_of(folder: &Path, manifest: &Manifest) -> bool {
    let summary = read(folder, "summary.md").replace('\\', "");
    let title = manifest.presentation.title.as_ref().unwrap_or(&manifest.name).replace('\\', "");
    summary.starts_with(&format!("# {title}\n"))
        && manifest.sets.iter().any(|set| summary.contains(&format!("hash {}.", set.hash)))
}

/// The names of the files. A plot or a table that a user has copied lacks its other forms, and is not among them.
pub(super) fn files(folder: &Path) -> Result<Vec<String>, StoreError> {
    let (summary, page) = (read(folder, "summary.md"), read(folder, "report.html"));
    let is_summary =
        summary.lines().last().is_some_and(|last| last.starts_with(&format!("- {LAST_SENTENCE}")));
    let is_page = page.contains(&format!("<li>{LAST_SENTENCE}")) && page.ends_with("</html>\n");
    let has_answers = (is_summary || is_page)
        && folder.join("finals.json").is_file()
        && read(folder, ANSWERS).starts_with("0001 ");
    let pages = [(is_summary, "summary.md"), (is_page, "report.html"), (has_answers, ANSWERS)];
    let mut names: Vec<String> = pages.into_iter().filter(|page| page.0).map(|page| page.1.into()).collect();
    // Without either page these are parts that a user has copied, unless a report was interrupted beside its runs.
    if !is_summary && !is_page && files::copies(folder, files::MANIFEST).is_empty() {
        return Ok(Vec::new());
    }

    let stems = |part: &str, ending: &str| -> Result<Vec<String>, StoreError> {
        let paths = files::ending_in(&folder.join(part), ending)?;
        Ok(paths.iter().filter_map(|path| Some(format!("{part}/{}", path.file_stem()?.to_str()?))).collect())
    };
    let has_all =
        |stem: &str, forms: &[&str]| forms.iter().all(|form| folder.join(format!("{stem}.{form}")).is_file());
    for stem in stems("plots", ".svg")?.into_iter().chain(["tradeoff".into()]) {
        if summary.contains(&format!("]({stem}.svg)")) || has_all(&stem, &PLOT_FORMS) {
            names.extend(plot_files(folder, &stem));
        }
    }
    for stem in stems("tables", ".csv")? {
        let csv = read(folder, &format!("{stem}.csv"));
        if has_all(&stem, &TABLE_FORMS) {
            names.extend(table_files(folder, &stem, &csv));
        } else if stem.starts_with("tables/instances") && csv.starts_with("instance,best,proven,compared\n")
            || stem.ends_with("-cells") && csv.starts_with("row,column,measure,set,configuration,")
        {
            names.push(format!("{stem}.csv"));
        }
    }
    // The page was written last, so a later file has been edited. Copying a folder disturbs the order a little.
    let modified = |name: &str| fs::metadata(folder.join(name)).and_then(|file| file.modified()).ok();
    if let Some(last) = modified("report.html").filter(|_| is_page) {
        names.retain(|name| modified(name) <= last.checked_add(Duration::from_secs(60)));
    }
    Ok(names)
}

fn named(stem: &str, forms: &[&str], are_own: &[bool]) -> Vec<String> {
    forms
        .iter()
        .zip(are_own)
        .filter(|(_, is_own)| **is_own)
        .map(|(form, _)| format!("{stem}.{form}"))
        .collect()
}

fn plot_files(folder: &Path, stem: &str) -> Vec<String> {
    let [svg, png, pdf, csv] = PLOT_FORMS.map(|form| read(folder, &format!("{stem}.{form}")));
    let is_svg = svg.starts_with("<svg width=") && svg.contains("\"DejaVu Sans, Verdana, sans-serif\"");
    let is_csv = csv.starts_with("series,point,");
    let is_plot = is_svg || is_csv;
    let is_png = png.starts_with("\u{fffd}PNG");
    named(stem, &PLOT_FORMS, &[is_svg, is_plot && is_png, is_plot && pdf.starts_with("%PDF"), is_csv])
}

fn table_files(folder: &Path, stem: &str, csv: &str) -> Vec<String> {
    let [tex, markdown] = ["tex", "md"].map(|form| read(folder, &format!("{stem}.{form}")));
    let is_tex = tex.starts_with("% ") && tex.contains("}\n\\toprule\n") && tex.ends_with("\\end{tabular}\n");
    let is_markdown = markdown.lines().nth(3).is_some_and(|rule| rule.starts_with("| :--"));
    let rows = markdown.lines().filter(|line| line.starts_with("| ")).count();
    let is_csv = is_markdown && csv.lines().count() + 1 == rows;
    named(stem, &TABLE_FORMS, &[is_tex, is_markdown, is_csv])
}
