//! A model in a link: a project of it and of what it depends on, deflated, in base 64.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use indexmap::IndexSet;
use schemawright_core::model::Model;
use schemawright_core::project::Project;
use schemawright_core::text;
use schemawright_core::uses::Uses;

/// In characters. Browsers take more, but mail and chat programs cut a longer link short.
pub const LINK_LIMIT: usize = 8000;
/// In bytes, of what a link unpacks to.
const UNPACKED_LIMIT: usize = 4 << 20;

/// The model at `subject` and all that it depends on, without samples and secrets.
pub fn shared(project: &Project, subject: usize) -> Project {
    let (uses, mut needed) = (Uses::new(project.models.iter().collect(), project), IndexSet::from([subject]));
    let mut next = 0;
    while let Some(&user) = needed.get_index(next) {
        needed.extend(uses.by(user).into_iter().map(|(used, _)| used));
        next += 1;
    }
    let models: Vec<Model> = needed.into_iter().map(|index| without_data(project.models[index].clone())).collect();
    let has_definitions = models.iter().any(|model| model.definition().is_some());
    Project {
        name: project.models[subject].identity().name,
        sync_destination: project.sync_destination.filter(|_| {
            models.iter().filter_map(Model::table).any(|it| it.sync.is_some() || it.scheduled_export.is_some())
        }),
        entity_types: project.entity_types.iter().filter(|_| has_definitions).cloned().collect(),
        models,
        ..Project::default()
    }
}

fn without_data(mut model: Model) -> Model {
    model.samples_mut().map(String::clear);
    match &mut model {
        Model::Staging(staging) => staging.entities.iter_mut().for_each(|entity| entity.samples.clear()),
        Model::Extension(extension) => extension.secure_settings.iter_mut().for_each(|setting| setting.secret.clear()),
        _ => {}
    }
    model
}

/// None if it is past the limit.
pub fn pack(project: &Project) -> Option<String> {
    let (written, mut packed) = (text::write(project), Vec::new());
    ZlibEncoder::new(written.as_bytes(), Compression::best()).read_to_end(&mut packed).ok()?;
    Some(URL_SAFE_NO_PAD.encode(packed)).filter(|it| it.len() <= LINK_LIMIT && written.len() <= UNPACKED_LIMIT)
}

/// The text of the project. Fails with a sentence.
pub fn unpack(packed: &str) -> Result<String, String> {
    const DAMAGED: &str = "The link is cut short or damaged. Ask for it again, or for the file.";
    // A sentence around a link often lends it its full stop or its bracket.
    let packed = URL_SAFE_NO_PAD.decode(packed.trim_end_matches(['.', ',', ')', '>'])).map_err(|_| DAMAGED)?;
    let mut written = Vec::new();
    ZlibDecoder::new(&packed[..]).take(UNPACKED_LIMIT as u64 + 1).read_to_end(&mut written).map_err(|_| DAMAGED)?;
    if written.len() > UNPACKED_LIMIT {
        return Err(format!("The link unpacks to more than the limit of {} MiB.", UNPACKED_LIMIT >> 20));
    }
    String::from_utf8(written).ok().filter(|it| text::is_ours(it)).ok_or_else(|| DAMAGED.to_owned())
}
