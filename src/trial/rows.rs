//! The rows that a run would store: as a grid, as charts, and as a download.

use icondata_lu::{LuDownload, LuFileJson, LuFileSpreadsheet};
use leptos::prelude::*;
use schemawright_core::sheet::RowFormat;
use schemawright_core::sheet::Sheet;
use schemawright_core::wording::counted;
use schemawright_worker::{Stored, Try, WriteRows};
use web_sys::File;

use super::Data;
use super::run::{Run, State};
use crate::browser::{files, task, worker};
use crate::widgets::chart::{Point, chart};
use crate::widgets::grid::Grid;
use crate::widgets::menu::{self, Action};
use crate::widgets::{Choice, Icon, Tabs, afresh, toast, with_progress};

const CHARTS_SHOWN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Rows,
    Plot,
}

#[component]
pub fn Rows(run: Run, data: Data) -> impl IntoView {
    let (view, chosen) = (RwSignal::new(View::Rows), RwSignal::new(None::<usize>));
    let sheets = Memo::new(move |_| run.result.read().as_ref().map_or_default(|result| result.sheets.clone()));
    let position = Memo::new(move |_| {
        let first_used = || sheets.read().iter().position(|sheet| sheet.matched > 0);
        chosen.get().filter(|&chosen| chosen < sheets.read().len()).or_else(first_used).unwrap_or(0)
    });
    let stored = Memo::new(move |_| sheets.read().get(position.get()).cloned().unwrap_or_default());
    let sheet = Memo::new(move |_| stored.get().sheet);
    let schemas = move || {
        let label = |sheet: &Stored| format!("{} ({})", sheet.schema, counted(sheet.matched, "message"));
        let options: Vec<_> = sheets.read().iter().map(label).enumerate().collect();
        (options.len() > 1).then(|| view! { <Choice options value=position on_change=move |index| chosen.set(Some(index)) attr:aria-label="Schema" /> })
    };
    let extent = move || {
        let (rows, is_capped) = (
            counted(sheet.read().rows.len(), "row"),
            run.result.read().as_ref().is_some_and(|result| result.is_capped),
        );
        if is_capped { format!("the first {rows}") } else { rows }
    };
    let formats = move || {
        let formats = [(RowFormat::Csv, "CSV", LuFileSpreadsheet), (RowFormat::Ndjson, "NDJSON", LuFileJson)];
        let action = |(format, label, icon): (_, &'static str, _)| {
            Action::new(label, icon, move || {
                task::spawn(download(
                    run,
                    data,
                    position.get(),
                    format!("{}.{}", stored.read().schema, label.to_lowercase()),
                    format,
                ));
            })
        };
        formats.map(action).into()
    };
    view! {
        <section class="rows" aria-label="Rows">
            <div class="toolbar">
                <Tabs
                    label="Show"
                    tabs=vec![(View::Rows, "Rows"), (View::Plot, "Plot")]
                    selected=view
                    attr:data-look="switch"
                />
                {afresh(schemas)}
                <span class="hint">{extent}</span>
                <span class="spacer"></span>
                <button
                    aria-haspopup="menu"
                    disabled=move || run.state.get() != State::Done || stored.read().matched == 0
                    on:click=move |event| menu::open(&event, formats())
                >
                    <Icon icon=LuDownload />
                    "Download rows"
                </button>
            </div>
            {afresh(move || match view.get() {
                View::Rows => view! { <Grid label="Stored rows" sheet /> }.into_any(),
                View::Plot => {
                    view! {
                        <div class="charts" tabindex="0">
                            {move || charts(&sheet.read())}
                        </div>
                    }
                        .into_any()
                }
            })}
        </section>
    }
}

/// Each numeric column over the payload timestamp of its rows.
fn charts(sheet: &Sheet) -> AnyView {
    let columns = || sheet.columns.iter().enumerate();
    let clocks: Vec<usize> =
        columns().filter(|(_, column)| column.is_payload_timestamp).map(|(index, _)| index).collect();
    let mut numbers: Vec<_> = columns().filter(|(_, column)| column.field_type.is_numeric()).collect();
    // A flat line, such as that of a serial number, says least.
    numbers.sort_by_cached_key(|&(index, _)| sheet.rows.iter().all(|row| row[index] == sheet.rows[0][index]));
    let charts = numbers.into_iter().filter_map(|(index, column)| {
        let points = sheet.rows.iter().filter_map(|row| {
            Point::new(clocks.iter().find_map(|&clock| row[clock].as_deref())?, row[index].as_deref()?)
        });
        chart(format!("{} {}", column.name, column.unit_of_measure).trim().to_owned(), points.collect())
    });
    let charts: Vec<AnyView> = charts.take(CHARTS_SHOWN).collect();
    let remark = match charts.len() {
        _ if clocks.is_empty() => {
            Some("Tick “Payload timestamp?” on a timestamp item to plot numbers over it.".to_owned())
        }
        0 => Some("No row has both a time and a number.".to_owned()),
        CHARTS_SHOWN => Some(format!("The plot has a limit of {CHARTS_SHOWN} columns.")),
        _ => None,
    };
    (charts, remark.map(|remark| view! { <p class="empty-state">{remark}</p> })).into_any()
}

/// Reads the data again, so that the file has every row however few the grid holds.
async fn download(run: Run, data: Data, schema: usize, name: String, format: RowFormat) -> Option<()> {
    write(WriteRows { trial: run.job.get_value()?, schema, format }, &untrack(|| data.files()), &name).await
}

/// Gives the rows of `files` before they are checked, which would take a pass of its own.
pub async fn convert(data: Data, schemas: Vec<String>, files: Vec<File>) -> Option<()> {
    let trial = Try { schemas, files: files.iter().map(File::name).collect(), framing: None };
    let name = format!("{}.csv", files::stem(files.first()?));
    write(WriteRows { trial, schema: 0, format: RowFormat::Csv }, &files, &name).await?;
    data.choose(files);
    Some(())
}

async fn write(job: WriteRows, data: &[File], name: &str) -> Option<()> {
    let rows = with_progress("Writing rows", async |progress| worker::exchange(job, data, progress).await).await?;
    files::download(name, &rows.map_err(toast).ok()?.1?);
    Some(())
}
