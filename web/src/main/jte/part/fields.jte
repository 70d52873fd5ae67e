@import dev.stoker.web.Page
@param Page page
@param String revision = null
<input type="hidden" name="csrf" value="${page.csrf()}">
@if(revision != null)<input type="hidden" name="revision" value="${revision}">@endif
