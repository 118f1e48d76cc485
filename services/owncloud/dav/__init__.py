"""WebDAV: WsgiDAV's protocol over the files, the trash and public links."""
