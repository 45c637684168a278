//! The count of each rule that was broken, with its action and its threshold to change on the spot.

use leptos::prelude::*;
use schemawright_core::staging::delivery::RuleCount;
use schemawright_core::staging::{Action, Handling};
use strum::VariantArray;
use web_sys::HtmlInputElement;

use super::Run;
use crate::editor::Editing;
use crate::widgets::{Choice, toast};

const SHOWN: usize = 100;

#[component]
pub fn Counts(editing: Editing, run: Run) -> impl IntoView {
    let rules = Memo::new(move |_| {
        run.verdict.read().iter().flat_map(|verdict| &verdict.rules).take(SHOWN).cloned().collect::<Vec<_>>()
    });
    let has_several = crate::staging::model(editing).watch(|model| model.entities.len() > 1);
    // Keyed by the rule alone, so that an input keeps the focus while its change is being tried.
    let key = |it: &RuleCount| (it.entity.clone(), it.rule.name(), it.path.clone(), it.of.clone());
    let row = move |first: RuleCount| {
        let count = Memo::new(move |_| rules.read().iter().find(|it| key(it) == key(&first)).unwrap_or(&first).clone());
        row(editing, run, count, has_several)
    };
    view! {
        <Show when=move || !rules.read().is_empty() fallback=|| view! { <p class="empty-state">"No rule is broken."</p> }>
            <div class="listing counts">
                <table aria-label="Counts by rule">
                    <thead><tr><th>"Rule"</th><th>"Of"</th><th class="number">"Count"</th><th>"Action"</th><th>"Threshold"</th></tr></thead>
                    <tbody><For each=move || rules.get() key children=row /></tbody>
                </table>
            </div>
            <p class="hint counts-hint">"A count over its threshold refuses the delivery, whatever the action."</p>
        </Show>
    }
}

fn row(editing: Editing, run: Run, count: Memo<RuleCount>, has_several: Memo<bool>) -> impl IntoView {
    let RuleCount { entity, rule, path, of, .. } = count.get_untracked();
    let subject = if path.split(", ").any(|field| field == of) { path } else { of };
    let label = format!("{} {subject}", rule.name()).trim().to_owned();
    let handle = move |change: &dyn Fn(&mut Handling)| {
        let RuleCount { entity, of, action, threshold, .. } = count.get_untracked();
        editing.change(None, |model| {
            let model = model.staging_mut()?;
            let entity = model.position(&entity).map(|index| &mut model.entities[index])?;
            // The verdict may be older than the latest change.
            let own = entity.on_violation.iter().find(|it| (it.rule, &it.of) == (Some(rule), &of)).cloned();
            let mut handling =
                own.unwrap_or(Handling { rule: Some(rule), of, action, threshold: threshold.unwrap_or(0) });
            change(&mut handling);
            entity.handle(handling);
            Some(())
        });
    };
    let threshold = move || count.read().threshold.map_or_default(|it| it.to_string());
    let on_threshold = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Ok(typed) = input.value().trim().parse() {
            return handle(&|it| it.threshold = typed);
        }
        input.set_value(&threshold());
        toast("A threshold is a count: a whole number from 0.");
    };
    let options =
        Action::VARIANTS.iter().filter(|action| action.suits(rule)).map(|&it| (it, it.label().to_owned())).collect();
    let is_fixed = move || !Handling::RULES.contains(&rule) || run.subject.read().is_none();
    view! {
        <tr>
            <td>{rule.name()}</td>
            <td><code>{move || has_several.get().then(|| format!("{entity}: "))} {subject}</code></td>
            <td class="number" class:bad=move || count.read().refuses() title=move || count.read().refuses().then_some("Over the threshold")>{move || count.read().count.to_string()}</td>
            <td><Choice options value=Signal::derive(move || count.read().action) on_change=move |action| handle(&|it| it.action = action) attr:aria-label=format!("Action for {label}") attr:disabled=is_fixed /></td>
            <td>
                <input type="text" inputmode="numeric" placeholder="none" disabled=is_fixed aria-label=format!("Threshold for {label}") prop:value=threshold on:change=on_threshold />
            </td>
        </tr>
    }
}
