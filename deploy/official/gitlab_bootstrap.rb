# Run at each start of an installation that Roadtest made. It renews the administrator's token.

secret = ENV.fetch('GITLAB_ROOT_PASSWORD')
root = User.find_by_username!('root')

wanted = {
  signup_enabled: false,
  version_check_enabled: false,
  usage_ping_enabled: false,
  gravatar_enabled: false,
  auto_devops_enabled: false,
  # Seeding and reading make many requests in a short time.
  members_delete_limit: 0,
  notes_create_limit: 0,
  projects_api_limit: 0,
  project_api_limit: 0,
  project_members_api_limit: 0,
  groups_api_limit: 0,
  group_api_limit: 0
}
settings = ApplicationSetting.current_without_cache || ApplicationSetting.create_from_defaults
settings.update!(wanted.select { |name, _| settings.respond_to?("#{name}=") })

token = root.personal_access_tokens.find_or_initialize_by(name: 'ops')
token.assign_attributes(scopes: %w[api sudo], expires_at: 364.days.from_now, revoked: false)
token.organization ||= root.organization if token.respond_to?(:organization)
token.set_token(secret)
token.save!

# Only an administrator can read or write a custom attribute.
root.custom_attributes.find_or_initialize_by(key: 'roadtest').update!(value: 'bootstrapped')
