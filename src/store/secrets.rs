//! Secret values, encrypted with AES-GCM under a key that the browser will use but never hand out.

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use schemawright_core::model::Model;
use schemawright_core::text::Secret;
use schemawright_workspace::Records;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AesGcmParams, AesKeyGenParams, CryptoKey, SubtleCrypto};

use super::database::Database;
use super::{Status, Store};
use crate::widgets::toast;

const CIPHER: &str = "AES-GCM";
const WEEK_MILLIS: f64 = 7.0 * 24.0 * 3_600_000.0;

impl Store {
    /// Says whether there is any that will be kept. An empty value is not.
    pub fn keep_secrets(self, secrets: Vec<Secret>) -> bool {
        let Some(project) = self.project.get_untracked().filter(|_| !secrets.is_empty()) else { return false };
        if !window().is_secure_context() {
            toast(
                "Secret values cannot be kept: the browser encrypts only for pages served over HTTPS or from localhost.",
            );
            return false;
        }
        self.set_status.maybe_update(|status| (*status == Status::Stored).then(|| *status = Status::Writing).is_some());
        let link = self.link.get_value();
        link.unsealed.borrow_mut().extend(secrets.into_iter().map(|secret| (project.clone(), secret)));
        spawn_local(async move {
            let kept = self.with_database(async |database| {
                let (secrets, key) = (link.unsealed.take(), key(database).await?);
                for (project, Secret { id, value }) in secrets {
                    database
                        .write_secret(
                            &project,
                            &id,
                            if value.is_empty() { None } else { Some(seal(&key, &value).await?) },
                        )
                        .await?;
                }
                Ok(())
            });
            match kept.await {
                Some(()) => self.flush().await,
                None => toast("The secret value could not be stored. Enter it again."),
            }
            self.secrets.notify();
        });
        true
    }

    /// None if this browser does not have it.
    pub async fn secret(self, id: &str) -> Option<String> {
        let project = self.project.get_untracked()?;
        let opened = self.with_database(async |database| {
            let Some((_, sealed)) = database.secrets(&project).await?.into_iter().find(|(own, _)| own == id) else {
                return Ok(None);
            };
            Ok(open(&key(database).await?, &sealed.unchecked_into()).await.ok())
        });
        opened.await?
    }

    /// The saved settings that have no value here, each as `Extension › setting`.
    pub async fn missing_secrets(self) -> Vec<String> {
        let project = self.project.get_untracked().unwrap_or_default();
        // Whatever is about to be stored gets its turn first.
        crate::browser::task::settle().await;
        let kept = self.with_database(async |database| database.secrets(&project).await).await.unwrap_or_default();
        let workspace = self.workspace.read_untracked();
        let settings = workspace
            .saved_as(Model::extension)
            .flat_map(|(_, it, _)| it.secure_settings.iter().map(move |setting| (it, setting)));
        let missing = settings.filter(|(_, setting)| kept.iter().all(|(id, _)| *id != setting.secret));
        missing.map(|(extension, setting)| format!("{} › {}", extension.name, setting.name)).collect()
    }
}

/// Removes the values that no record has used for a week. Until then, another tab's undo may want them back.
pub(super) async fn sweep(database: &Database, project: &str, records: &Records) -> indexed_db_futures::Result<()> {
    let now = js_sys::Date::now();
    for (id, sealed) in database.secrets(project).await? {
        let (sealed, is_used) = (Array::from(&sealed), records.values().any(|text| text.contains(&id)));
        let changed = match (is_used, sealed.get(2).as_f64()) {
            (true, Some(_)) => Some(sealed.slice(0, 2)),
            (false, None) => Some(sealed.concat(&Array::of1(&now.into()))),
            (false, Some(since)) if now - since > WEEK_MILLIS => None,
            _ => continue,
        };
        database.write_secret(project, &id, changed.map(Into::into)).await?;
    }
    Ok(())
}

async fn key(database: &Database) -> indexed_db_futures::Result<CryptoKey> {
    let uses = Array::of2(&"encrypt".into(), &"decrypt".into());
    let new =
        with_subtle(|subtle| subtle.generate_key_with_object(&AesKeyGenParams::new(CIPHER, 256), false, &uses)).await?;
    Ok(database.secret_key(new).await?.unchecked_into())
}

/// A nonce and the ciphertext, to which a sweep adds since when they are unused.
async fn seal(key: &CryptoKey, value: &str) -> Result<JsValue, JsValue> {
    let nonce = Uint8Array::new_with_length(12);
    window().crypto()?.get_random_values_with_js_u8_array(&nonce)?;
    let sealed = with_subtle(|subtle| {
        subtle.encrypt_with_object_and_u8_array(&AesGcmParams::new(CIPHER, &nonce), key, value.as_bytes())
    });
    Ok(Array::of2(&nonce, &sealed.await?).into())
}

async fn open(key: &CryptoKey, sealed: &Array) -> Result<String, JsValue> {
    let cipher = AesGcmParams::new(CIPHER, &sealed.get(0).unchecked_into());
    let plain = with_subtle(|subtle| {
        subtle.decrypt_with_object_and_buffer_source(&cipher, key, &sealed.get(1).unchecked_into())
    })
    .await?;
    Ok(String::from_utf8_lossy(&Uint8Array::new(&plain).to_vec()).into_owned())
}

async fn with_subtle(call: impl FnOnce(&SubtleCrypto) -> Result<Promise, JsValue>) -> Result<JsValue, JsValue> {
    JsFuture::from(call(&window().crypto()?.subtle())?).await
}
