"""An episode's GitLab, ownCloud, Plane and recorded internet: seeding, serving and reading them."""
