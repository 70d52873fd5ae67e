@import dev.stoker.web.Drawing
@param Drawing drawing
@param String label
<div class="scroll canvas" tabindex="0" role="group" aria-label="${label}">
  <svg class="graph" width="${drawing.width()}" height="${drawing.height()}" viewBox="0 0 ${drawing.width()} ${drawing.height()}">
    <defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"></path></marker></defs>
    @for(var curve : drawing.curves())
      !{var edge = curve.edge();}
      @if(edge.link() == null)
        <path class="edge ${edge.classes()}" d="${curve.path()}" stroke-width="${edge.weight()}" marker-end="url(#arrow)"></path>
      @else
        <a href="${edge.link()}" aria-label="${edge.description()}">
          <title>${edge.description()}</title>
          <path class="edge ${edge.classes()}" d="${curve.path()}" stroke-width="${edge.weight()}"></path>
          <rect class="tag" x="${curve.x() - 36}" y="${curve.y() - 10}" width="72" height="20" rx="10"></rect>
          <text class="amount" x="${curve.x()}" y="${curve.y() + 4}">${edge.label()}</text>
        </a>
      @endif
    @endfor
    @for(var box : drawing.boxes())
      !{var node = box.node();}
      <a href="${node.link()}" class="node ${node.classes()}" aria-label="${node.link() == null ? null : node.description()}">
        <title>${node.description()}</title>
        <rect x="${box.x()}" y="${box.y()}" width="${Drawing.BOX_WIDTH}" height="${Drawing.BOX_HEIGHT}" rx="8"></rect>
        <circle cx="${box.x() + Drawing.BOX_WIDTH - 13}" cy="${box.y() + 17}" r="4"></circle>
        <text class="name" x="${box.x() + 12}" y="${box.y() + 22}">${node.title()}</text>
        <text x="${box.x() + 12}" y="${box.y() + 40}">${node.subtitle()}</text>
      </a>
    @endfor
  </svg>
</div>
