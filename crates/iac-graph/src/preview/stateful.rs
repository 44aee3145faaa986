//! Which changes lose data.

use super::answer::Change;

/// The types whose objects hold data or keys that their loss takes along, less the provider's prefix.
const STATEFUL_TYPES: [&str; 54] = [
    "alloydb_cluster",
    "backup_vault",
    "bigquery_dataset",
    "bigquery_table",
    "bigtable_instance",
    "bigtable_table",
    "cloudwatch_log_group",
    "cognito_user_pool",
    "compute_disk",
    "compute_region_disk",
    "container_registry",
    "cosmosdb_account",
    "database",
    "db_instance",
    "docdb_cluster",
    "dynamodb_table",
    "ebs_volume",
    "ecr_repository",
    "efs_file_system",
    "elasticache_cluster",
    "elasticache_replication_group",
    "elasticsearch_domain",
    "file_system",
    "filestore_instance",
    "flexible_server",
    "glacier_vault",
    "key_vault",
    "key_vault_key",
    "key_vault_secret",
    "kinesis_stream",
    "kms_crypto_key",
    "kms_key",
    "managed_disk",
    "msk_cluster",
    "neptune_cluster",
    "opensearch_domain",
    "persistent_volume",
    "persistent_volume_claim",
    "private_key",
    "rds_cluster",
    "redis_cache",
    "redis_instance",
    "redshift_cluster",
    "s3_bucket",
    "secret_manager_secret",
    "secretsmanager_secret",
    "spanner_instance",
    "sql_database_instance",
    "sqs_queue",
    "storage_account",
    "storage_bucket",
    "storage_container",
    "storage_share",
    "mssql_server",
];

impl Change {
    /// Whether it destroys an object of a type that holds data, or may.
    pub fn loses_data(&self) -> bool {
        let Some(resource) = &self.address.resource else {
            return false;
        };
        if !self.action.destroys() {
            return false;
        }

        let ty = resource.address.ty.trim_end_matches("_v1");
        STATEFUL_TYPES.iter().any(|ending| {
            ty.strip_suffix(ending)
                .is_some_and(|start| start.ends_with('_'))
        })
    }
}
