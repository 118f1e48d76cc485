"""Sets up a fresh Plane in place of its `register_instance`, which calls GitHub.

It runs in Plane's own image, after the migrations: python plane_bootstrap.py SECRET_FILE
"""

import secrets
import sys
from pathlib import Path

import django

ADMINISTRATOR = "automation@corp.internal"
MARK = "ROADTEST_MAY_WIPE"
RETIREMENT = "ACCOUNTS_RETIRED_AT"

# Plane can neither delete an account nor reset its password without mail. So when an instance
# administrator writes the setting RETIREMENT, all other accounts give up their addresses, keys
# and sessions, and deleted workspaces their slugs.
TRIGGER = f"""
CREATE FUNCTION retire_accounts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE users SET email = id || '@retired.invalid', password = '!', is_active = false
        WHERE email NOT IN ('{ADMINISTRATOR}', id || '@retired.invalid');
    UPDATE api_tokens SET is_active = false, deleted_at = now() WHERE deleted_at IS NULL;
    DELETE FROM sessions WHERE user_id IN (SELECT id::text FROM users WHERE password = '!');
    UPDATE workspaces SET slug = id::text WHERE deleted_at IS NOT NULL AND slug <> id::text;
    RETURN NEW;
END $$;
CREATE TRIGGER retire_accounts AFTER UPDATE ON instance_configurations
    FOR EACH ROW WHEN (NEW.key = '{RETIREMENT}') EXECUTE FUNCTION retire_accounts();
"""


def bootstrap(secret: str) -> str:
    from django.db import connection
    from django.utils import timezone
    from plane.db.models import Profile, User
    from plane.license.models import Instance, InstanceAdmin, InstanceConfiguration

    if InstanceConfiguration.objects.filter(key=MARK).exists():
        administrator = User.objects.get(email=ADMINISTRATOR)
        administrator.set_password(secret)
        administrator.save()
        return "Plane was set up before."
    if Instance.objects.exists() or User.objects.exists():
        sys.exit("This Plane is not a fresh installation, so it is left as it is.")

    instance = Instance.objects.create(
        instance_name="Plane Community Edition",
        instance_id=secrets.token_hex(12),
        current_version="v1.3.1",
        latest_version="v1.3.1",
        last_checked_at=timezone.now(),
        is_telemetry_enabled=False,
        is_support_required=False,
        is_setup_done=True,
        is_signup_screen_visited=True,
    )
    # No admin of a workspace can remove or demote a bot.
    administrator = User(
        email=ADMINISTRATOR, username=secrets.token_hex(16), first_name="Automation", is_bot=True
    )
    administrator.set_password(secret)
    administrator.save()
    Profile.objects.create(user=administrator)
    InstanceAdmin.objects.create(instance=instance, user=administrator)
    # An agent's own workspace could be neither read nor wiped.
    settings = {"DISABLE_WORKSPACE_CREATION": "1", "ENABLE_SIGNUP": "0", RETIREMENT: "", MARK: "1"}
    for key, value in settings.items():
        InstanceConfiguration.objects.update_or_create(key=key, defaults={"value": value})
    with connection.cursor() as cursor:
        cursor.execute(TRIGGER)
    return "Plane is set up."


if __name__ == "__main__":
    django.setup()
    from django.db import transaction

    with transaction.atomic():
        print(bootstrap(Path(sys.argv[1]).read_text().strip()))
