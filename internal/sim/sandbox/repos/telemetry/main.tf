module "collector" {
  source = "git::https://git.example/modules/collector.git"
}
