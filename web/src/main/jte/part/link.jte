@param String href
@param String label
@param String current
<a href="${href}" aria-current="${label.equals(current) ? "page" : null}">${label}</a>
