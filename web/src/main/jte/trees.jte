@import java.util.List
@import java.util.Map
@param List<Map<String, Object>> trees
<div id="tree" class="scroll" tabindex="0" role="group" aria-label="Tree">
  <ul class="tree">@for(var tree : trees)@template.part.node(tree)@endfor</ul>
</div>
